package dev.lakespec.tests;

import dev.lakespec.program.load.Flow;
import dev.lakespec.program.result.Rows;
import dev.lakespec.program.topics.Topics;
import dev.lakespec.runtime.engine.Batch;
import dev.lakespec.runtime.engine.Cloner;
import dev.lakespec.runtime.engine.Engine;
import dev.lakespec.runtime.engine.Migrator;
import dev.lakespec.runtime.engine.Replayer;
import dev.lakespec.runtime.engine.Rewinder;
import dev.lakespec.runtime.engine.Sources;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Like a crash, it is caught by nothing that would tidy up. */
final class Crash extends Error {
  private static final long serialVersionUID = 1;

  /** Sees each call of an engine, and makes it with {@code call}. */
  interface Interceptor {
    Object intercept(String method, Object[] arguments, Callable<Object> call) throws Exception;
  }

  /** Hears of each write of a batch, after its commit. */
  interface WriteListener {
    void wrote(String entity, boolean resumed);
  }

  /** The interceptor also sees the calls of the engine's optional parts. */
  static Engine intercepted(Engine real, Interceptor interceptor) {
    return proxy(Engine.class, real, interceptor);
  }

  private static <T> T proxy(Class<T> type, T real, Interceptor interceptor) {
    return type.cast(
        java.lang.reflect.Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              try {
                // Work in other lanes would not be intercepted, and a crash must come at a known
                // point.
                if (method.getName().equals("entitiesAtOnce")) {
                  return 1;
                }
                Object result =
                    interceptor.intercept(
                        method.getName(), arguments, () -> method.invoke(real, arguments));
                return switch (method.getName()) {
                  case "sources" ->
                      ((Optional<?>) result)
                          .map(part -> proxy(Sources.class, (Sources) part, interceptor));
                  case "migrator" ->
                      ((Optional<?>) result)
                          .map(part -> proxy(Migrator.class, (Migrator) part, interceptor));
                  case "rewinder" ->
                      ((Optional<?>) result)
                          .map(part -> proxy(Rewinder.class, (Rewinder) part, interceptor));
                  case "replayer" ->
                      ((Optional<?>) result)
                          .map(part -> proxy(Replayer.class, (Replayer) part, interceptor));
                  case "cloner" ->
                      ((Optional<?>) result)
                          .map(part -> proxy(Cloner.class, (Cloner) part, interceptor));
                  default -> result;
                };
              } catch (java.lang.reflect.InvocationTargetException thrown) {
                throw thrown.getCause();
              }
            }));
  }

  /**
   * Starts an engine that dies once it has changed the lake this many times. Each step of a
   * relocation, a restore, a replay or a clone counts as one.
   */
  static Engine.Starter afterChanges(int changes) {
    return afterChanges(SharedSpark::engine, changes);
  }

  static Engine.Starter afterChanges(Engine.Starter starter, int changes) {
    AtomicInteger left = new AtomicInteger(changes);
    Runnable changed =
        () -> {
          if (left.decrementAndGet() == 0) {
            throw new Crash();
          }
        };
    return (project, address) ->
        intercepted(
            starter.start(project, address),
            (method, arguments, call) -> {
              Object result = call.call();
              if (method.matches("relocation|stepsOf|replaySteps")) {
                return ((List<?>) result)
                    .stream().flatMap(phase -> Stream.of((Runnable) phase, changed)).toList();
              }
              if (result instanceof Cloner.Prepared clones) {
                return new Cloner.Prepared(
                    clones.versions(),
                    clones.steps().stream().flatMap(step -> Stream.of(step, changed)).toList());
              }
              if (method.equals("rewrite")
                  || (method.equals("execute")
                      && !arguments[0]
                          .toString()
                          .matches("(?s)(SELECT|WITH|SHOW|DESCRIBE) (?!.*\nINSERT ).*"))) {
                changed.run();
              }
              return result;
            });
  }

  /** Starts an engine that dies once it has executed a statement with this beginning. */
  static Engine.Starter after(String statement) {
    return afterStatement(SharedSpark::engine, sql -> sql.startsWith(statement));
  }

  static Engine.Starter afterStatement(Engine.Starter starter, Predicate<String> isLast) {
    return (project, address) ->
        intercepted(
            starter.start(project, address),
            (method, arguments, call) -> {
              Object result = call.call();
              if (method.equals("execute") && isLast.test(arguments[0].toString())) {
                throw new Crash();
              }
              return result;
            });
  }

  /** Starts an engine that dies once its batches have made this many writes. */
  static Engine.Starter afterWrites(int writes) {
    return afterWrites(SharedSpark::engine, writes, (entity, resumed) -> {});
  }

  static Engine.Starter afterWrites(Engine.Starter starter, int writes, WriteListener listener) {
    AtomicInteger left = new AtomicInteger(writes);
    return (project, address) ->
        intercepted(
            starter.start(project, address),
            (method, arguments, call) -> {
              if (method.startsWith("load")) {
                int consumer = arguments.length - 2;
                String entity = ((Flow) arguments[0]).entity().toString();
                @SuppressWarnings("unchecked")
                Consumer<Batch> eachBatch = (Consumer<Batch>) arguments[consumer];
                arguments[consumer] =
                    (Consumer<Batch>)
                        batch ->
                            eachBatch.accept(
                                new Watched(
                                    batch,
                                    () -> {
                                      listener.wrote(entity, batch.isResumed());
                                      if (left.decrementAndGet() == 0) {
                                        throw new Crash();
                                      }
                                    }));
              }
              try {
                return call.call();
              } catch (java.lang.reflect.InvocationTargetException thrown) {
                // A stream reports the death of its thread as a failure of its own.
                if (left.get() == 0) {
                  throw new Crash();
                }
                throw thrown;
              }
            });
  }

  private record Watched(Batch real, Runnable afterWrite) implements Batch {
    @Override
    public Rows execute(String sql) {
      Rows result = real.execute(sql);
      if (sql.matches("(?s)(INSERT|MERGE) .*")) {
        afterWrite.run();
      }
      return result;
    }

    @Override
    public void send(String sql, Topics topic) {
      real.send(sql, topic);
      afterWrite.run();
    }

    @Override
    public void hold(String view, String sql) {
      real.hold(view, sql);
    }

    @Override
    public Rows count(String sql) {
      return real.count(sql);
    }

    @Override
    public boolean isPartial() {
      return real.isPartial();
    }

    @Override
    public String inflow() {
      return real.inflow();
    }

    @Override
    public boolean isResumed() {
      return real.isResumed();
    }
  }
}
