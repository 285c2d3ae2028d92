package dev.lakespec.samples;

import dev.lakespec.runtime.internal.engine.Engine;

/** Like a crash, it is caught by nothing that would tidy up. */
final class Crash extends Error {
  private static final long serialVersionUID = 1;

  /** Starts an engine that dies once it has executed a statement with this beginning. */
  static Engine.Starter after(String statement) {
    return (project, environment) -> {
      Engine real = SharedSpark.engine(project, environment);
      return (Engine)
          java.lang.reflect.Proxy.newProxyInstance(
              Engine.class.getClassLoader(),
              new Class<?>[] {Engine.class},
              (proxy, method, arguments) -> {
                try {
                  Object result = method.invoke(real, arguments);
                  if (method.getName().equals("execute")
                      && arguments[0].toString().startsWith(statement)) {
                    throw new Crash();
                  }
                  return result;
                } catch (java.lang.reflect.InvocationTargetException thrown) {
                  throw thrown.getCause();
                }
              });
    };
  }
}
