package dev.lakespec.compiler.internal.semantics.resolve;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.syntax.Setting;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.topics.Broker;
import dev.lakespec.program.topics.Secret;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Checks the settings of a {@code CONNECTION}. */
final class ConnectionRules {
  private static final Pattern SECRET_KEY =
      Pattern.compile(
          "(?i).*(password|secret|jaas\\.config|user\\.info|\\.token|(keystore|private|api|access)\\.key)");
  private static final Pattern SECRET_VALUE =
      Pattern.compile("(?is).*(://[^/@:]*:[^/@]+@|(password|secret)\\s*=|PRIVATE KEY-----).*");

  /** Spark refuses these, or they would make a load skip or repeat records. */
  private static final Pattern MANAGED =
      Pattern.compile(
          "group\\.id|auto\\.offset\\.reset|enable\\.auto\\.commit|interceptor\\.classes|transactional\\.id|acks|(key|value)\\.(de)?serializer");

  private ConnectionRules() {}

  static void check(Statement.Connection connection, Report report) {
    List<Span> secretValues =
        connection.settings().stream()
            .filter(ConnectionRules::looksSecret)
            .map(setting -> setting.value().span())
            .toList();
    if (!secretValues.isEmpty()) {
      // Any other diagnostic would print the line with the secret.
      connection.settings().stream()
          .filter(ConnectionRules::looksSecret)
          .limit(1)
          .forEach(
              setting ->
                  report.add(
                      Code.CONNECTION.at(
                          withoutSecrets(secretValues),
                          "`"
                              + setting.key().value()
                              + "` holds a secret, which must not be written in a spec",
                          "write `SECRET 'scope/key'`, and set "
                              + new Secret("scope", "key").variable()
                              + " where Lakespec runs")));
      return;
    }
    Set<String> seen = new HashSet<>();
    for (Setting setting : Lists.concat(connection.settings(), connection.secrets())) {
      String key = setting.key().value();
      Span span = setting.key().span();
      if (!seen.add(key)) {
        report.add(Code.REPEATED.at(span, "`" + key + "` is given twice", "keep one of them"));
      } else if (key.startsWith(Broker.PREFIX) || !key.matches("[a-z][a-z0-9._]*")) {
        report.add(
            Code.CONNECTION.at(
                span,
                "`" + key + "` is not how Kafka names a setting",
                "write it in lower case and without `kafka.`, as in `security.protocol`; the options of a read go in its WITH"));
      } else if (MANAGED.matcher(key).matches()) {
        report.add(
            Code.CONNECTION.at(
                span,
                "`" + key + "` cannot be set, since loads depend on its value",
                "remove it; a stream keeps its offsets in its checkpoint, and needs no consumer group"));
      }
    }
    connection.secrets().stream()
        .map(Setting::value)
        .filter(name -> Secret.parse(name.value().replaceAll("\\{\\w+}", "x")).isEmpty())
        .forEach(
            name ->
                report.add(
                    Code.CONNECTION.at(
                        name.span().redacted(),
                        "SECRET takes the name of a secret, and not its value",
                        "write 'scope/key', in letters, digits, `_`, `-`, `.` and `@`")));
    if (!seen.contains(Broker.SERVERS)) {
      report.add(
          Code.CONNECTION.at(
              connection.name().span(),
              "the connection `" + connection.name().text() + "` names no broker",
              "add `" + Broker.SERVERS + " = 'host:9092'`"));
    }
  }

  private static boolean looksSecret(Setting setting) {
    return SECRET_KEY.matcher(setting.key().value()).matches()
        || SECRET_VALUE.matcher(setting.value().value()).matches();
  }

  /** The place of the first secret, in a text that has none of them. */
  private static Span withoutSecrets(List<Span> secrets) {
    Span hidden = Lists.last(secrets).redacted();
    for (int at = secrets.size() - 2; at >= 0; at--) {
      hidden = new Span(hidden.file(), secrets.get(at).start(), secrets.get(at).end()).redacted();
    }
    return hidden;
  }
}
