package dev.lakespec.samples;

import dev.lakespec.compiler.internal.flow.Flow;
import dev.lakespec.runtime.internal.engine.Batch;
import dev.lakespec.runtime.internal.engine.Engine;
import dev.lakespec.runtime.internal.engine.Rows;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;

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

  static Engine intercepted(Engine real, Interceptor interceptor) {
    return (Engine)
        java.lang.reflect.Proxy.newProxyInstance(
            Engine.class.getClassLoader(),
            new Class<?>[] {Engine.class},
            (proxy, method, arguments) -> {
              try {
                return interceptor.intercept(
                    method.getName(), arguments, () -> method.invoke(real, arguments));
              } catch (java.lang.reflect.InvocationTargetException thrown) {
                throw thrown.getCause();
              }
            });
  }

  /** Starts an engine that dies once it has executed a statement with this beginning. */
  static Engine.Starter after(String statement) {
    return afterStatement(SharedSpark::engine, sql -> sql.startsWith(statement));
  }

  static Engine.Starter afterStatement(Engine.Starter starter, Predicate<String> isLast) {
    return (project, environment) ->
        intercepted(
            starter.start(project, environment),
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
    return (project, environment) ->
        intercepted(
            starter.start(project, environment),
            (method, arguments, call) -> {
              if (method.equals("load")) {
                String entity = ((Flow) arguments[0]).entity().toString();
                @SuppressWarnings("unchecked")
                Consumer<Batch> eachBatch = (Consumer<Batch>) arguments[2];
                arguments[2] =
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
    public void hold(String view, String sql) {
      real.hold(view, sql);
    }

    @Override
    public Rows count(String sql) {
      return real.count(sql);
    }

    @Override
    public boolean isResumed() {
      return real.isResumed();
    }
  }
}
