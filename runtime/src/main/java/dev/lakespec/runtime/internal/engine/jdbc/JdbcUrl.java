package dev.lakespec.runtime.internal.engine.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Display;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A JDBC URL, which may hold a secret. The URL is never shown, and this class removes it from the
 * messages of drivers.
 */
final class JdbcUrl {
  private static final Pattern VALUES =
      Pattern.compile("[;?&#][^;?&#=]+=([^;?&#]+)|//[^/:@]*:([^/@]+)@");
  private static final Pattern SECRET_KEY =
      Pattern.compile(
          "(?i)[;?&#][^=]*(pass|pwd|secret|token|key|sig|cred|header|cookie)[^=]*=.*|//.*");

  private final String variable;
  private final String url;

  /** Reads the URL from the environment variable named {@code variable}. */
  JdbcUrl(String variable, Map<String, String> environment) {
    this.variable = variable;
    this.url = environment.getOrDefault(variable, "").strip();
    if (!url.startsWith("jdbc:")) {
      throw new LakeFailure(
          "the environment variable "
              + variable
              + (url.isEmpty() ? " is not set" : " holds no JDBC URL"),
          "set it to one such as `jdbc:hive2://host:10000` or `jdbc:databricks://host:443;httpPath=...`");
    }
  }

  /**
   * Connects on a separate thread, which is abandoned after the timeout. The driver's own timeout
   * is not used, because it would also end long queries.
   */
  Connection connect(Duration timeout) {
    FutureTask<Connection> attempt =
        new FutureTask<>(
            () -> DriverManager.getDriver(url).connect(url, new java.util.Properties()));
    Thread thread = new Thread(attempt, "lakespec-connect");
    thread.setDaemon(true);
    thread.start();
    String hint = "check that the server is up, and the host, port and credentials in " + variable;
    try {
      return attempt.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException silent) {
      throw new LakeFailure(
          "the engine at "
              + variable
              + " did not answer within "
              + Display.count(timeout.toSeconds(), "second"),
          hint);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new LakeFailure("connecting was interrupted", null);
    } catch (ExecutionException failure) {
      Throwable root =
          Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
              .limit(20)
              .reduce((outer, inner) -> inner)
              .orElseThrow();
      if (root instanceof SQLException none && "No suitable driver".equals(none.getMessage())) {
        throw new LakeFailure(
            "no JDBC driver takes the URL in " + variable,
            "list the driver's jar in LAKESPEC_JARS; only the one for `jdbc:hive2:` is built in");
      }
      // A driver that cannot parse the URL may quote pieces of it, so only the messages of network
      // and SQL errors are shown.
      String why =
          root instanceof IOException
                  || root instanceof SQLException
                  || root.getClass().getName().contains("thrift")
              ? (root instanceof java.net.UnknownHostException
                  ? "unknown host"
                  : scrubbed(requireNonNullElse(root.getMessage(), "it closed the connection")))
              : "the driver refuses the URL";
      throw new LakeFailure("cannot connect to the engine at " + variable + ": " + why, hint);
    }
  }

  String scrubbed(String message) {
    String text = message.replace(url, "$" + variable).replaceAll("jdbc:\\S+", "\\$" + variable);
    for (java.util.regex.MatchResult value :
        VALUES
            .matcher(url)
            .results()
            .filter(found -> SECRET_KEY.matcher(found.group()).matches())
            .toList()) {
      text = text.replace(requireNonNullElse(value.group(1), value.group(2)), "***");
    }
    return text;
  }
}
