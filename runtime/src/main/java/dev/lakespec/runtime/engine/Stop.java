package dev.lakespec.runtime.engine;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The request that a continuous run is to end after its present batch. */
public final class Stop implements AutoCloseable {
  private final CountDownLatch requested = new CountDownLatch(1);
  private final Deque<Runnable> restorers = new java.util.concurrent.ConcurrentLinkedDeque<>();

  /**
   * A stop that SIGINT and SIGTERM request. A second signal ends the process at once. A shutdown
   * hook would not do, since Spark's own hook would stop the session under the batch.
   */
  public static Stop onSignals(Runnable announce) {
    Stop stop = new Stop();
    for (String signal : List.of("INT", "TERM")) {
      stop.handle(
          signal,
          () -> {
            stop.close();
            announce.run();
            stop.request();
          });
    }
    return stop;
  }

  /**
   * Java supports {@code sun.misc.Signal} for this purpose, and warns of any source that names it.
   */
  private void handle(String name, Runnable action) {
    try {
      Class<?> signalType = Class.forName("sun.misc.Signal");
      Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
      Object signal = signalType.getConstructor(String.class).newInstance(name);
      MethodHandle install =
          MethodHandles.publicLookup()
              .unreflect(signalType.getMethod("handle", signalType, handlerType));
      Object handler =
          MethodHandleProxies.asInterfaceInstance(
              handlerType,
              MethodHandles.dropArguments(
                  MethodHandles.publicLookup()
                      .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                      .bindTo(action),
                  0,
                  signalType));
      Object earlier =
          signalType.getMethod("handle", signalType, handlerType).invoke(null, signal, handler);
      restorers.add(
          MethodHandleProxies.asInterfaceInstance(
              Runnable.class, MethodHandles.insertArguments(install, 0, signal, earlier)));
    } catch (ReflectiveOperationException unsupported) {
      // The signal then ends the process at once, which loses nothing either.
    }
  }

  public void request() {
    requested.countDown();
  }

  public boolean isRequested() {
    return requested.getCount() == 0;
  }

  /** Waits for a time, or until the stop is requested. An interruption requests it. */
  public void await(Duration time) {
    try {
      var unused = requested.await(time.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException interrupted) {
      request();
    }
  }

  /** Gives the signals back to their earlier handlers. */
  @Override
  public void close() {
    Stream.generate(restorers::poll).takeWhile(Objects::nonNull).forEach(Runnable::run);
  }
}
