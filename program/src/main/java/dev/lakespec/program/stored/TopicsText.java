package dev.lakespec.program.stored;

import dev.lakespec.program.sql.Directive;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.topics.Broker;
import dev.lakespec.program.topics.Secret;
import dev.lakespec.program.topics.Topics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Writes topics and their connection as {@code -- lakespec:} lines, and reads them back. */
final class TopicsText {
  private TopicsText() {}

  static List<String> linesOf(Topics topics) {
    Broker broker = topics.broker();
    List<String> lines =
        new ArrayList<>(
            Directive.lines(
                topics.isPattern() ? "  topics matching" : "  topics",
                topics.names().stream().map(Quote::string).toList()));
    lines.add(Directive.line("  connection ?", broker.name()));
    lines.addAll(Directive.lines("  settings", SqlFormat.settings(broker.settings())));
    broker
        .secrets()
        .forEach(
            (setting, secret) ->
                lines.add(Directive.line("  secret ? is ?", setting, secret.toString())));
    return lines;
  }

  static Optional<Topics> read(List<Directive> lines) {
    Map<String, Secret> secrets = new TreeMap<>();
    FileSetText.pairsOf("secret", lines)
        .forEach(
            (setting, name) ->
                secrets.put(
                    setting,
                    Secret.parse(name)
                        .orElseThrow(
                            () -> new IllegalArgumentException("a secret has no valid name"))));
    return FileSetText.argumentsOf("connection", lines).stream()
        .findFirst()
        .map(
            name ->
                new Topics(
                    new Broker(
                        name, new TreeMap<>(FileSetText.pairsOf("settings", lines)), secrets),
                    FileSetText.argumentsOf("topics", lines),
                    lines.stream().anyMatch(line -> line.says("matching"))));
  }
}
