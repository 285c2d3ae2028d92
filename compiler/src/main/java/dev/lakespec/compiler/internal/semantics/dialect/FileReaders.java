package dev.lakespec.compiler.internal.semantics.dialect;

import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.program.files.FileOptions;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Explains how to replace a call of {@code read_files} or {@code cloud_files}, which would hide
 * from Lakespec what a query reads.
 */
final class FileReaders {
  static final Set<String> NAMES = Set.of("read_files", "cloud_files");

  private final Map<String, String> options = new LinkedHashMap<>();
  private String format = "csv";
  private String columns = "column TYPE, ...";

  private FileReaders() {}

  static Diagnostic refusal(Tokens sql, int name) {
    FileReaders call = new FileReaders();
    List<Tokens> arguments = Operands.arguments(sql, name);
    String path = arguments.isEmpty() ? "" : valueOf(arguments.get(0));
    arguments.stream().skip(1).forEach(call::read);
    // The file set is named after the last folder that has no wildcard.
    String folder = path.replaceFirst("/[^/]*[*?\\[{].*", "").replaceFirst("/+$", "");
    String last = Name.key(folder.replaceFirst(".*/", ""));
    String files = "landing." + (Quote.isPlain(last) ? last : "files");
    String glob = path.substring(folder.length()).replaceFirst(".*/", "");
    if (glob.matches(".*[^*].*")) {
      call.options.put("pathGlobFilter", glob);
    }
    boolean stream =
        sql.is(name, "cloud_files")
            || sql.is(sql.previous(name), "stream")
            || sql.is(sql.previous(sql.previous(name)), "stream");
    return Code.UNKNOWN_TABLE.at(
        sql.get(name).span(),
        "a query reads files through a file set, not with `" + sql.get(name).key() + "`",
        "declare `ENTITY "
            + files
            + " ("
            + call.columns
            + ") FORMAT "
            + call.format
            + (call.options.isEmpty()
                ? ""
                : call.options.entrySet().stream()
                    .map(each -> each.getKey() + " = " + Quote.string(each.getValue()))
                    .collect(joining(", ", " OPTIONS (", ")")))
            + " LOCATION "
            + Quote.string(folder)
            + ";` in a FILES layer, and write `FROM "
            + (stream ? "STREAM " : "")
            + files
            + "`");
  }

  /**
   * Reads {@code key => value}, or the format or the {@code map(key, value, ...)} of {@code
   * cloud_files}.
   */
  private void read(Tokens argument) {
    int arrow = argument.next(0);
    if (argument.is(arrow, "=")) {
      put(
          Quote.nameValue(argument.get(0).text()),
          valueOf(argument.slice(argument.next(arrow + 1), argument.size())));
    } else if (argument.is(0, "map") && argument.is(arrow, "(")) {
      List<Tokens> pairs = Operands.arguments(argument, 0);
      for (int at = 0; at + 1 < pairs.size(); at += 2) {
        put(valueOf(pairs.get(at)), valueOf(pairs.get(at + 1)));
      }
    } else {
      format = Name.key(valueOf(argument));
    }
  }

  private void put(String key, String value) {
    switch (Name.key(key)) {
      case "format" -> format = Name.key(value);
      case "schema" -> columns = value;
      default -> {
        // Options about inferring a schema have no place in a file set, which lists its columns.
        if (Stream.of("csv", "json")
            .anyMatch(each -> FileOptions.canonical(each, key).isPresent())) {
          options.put(key, value);
        }
      }
    }
  }

  private static String valueOf(Tokens value) {
    return value.size() == 1 && value.get(0).kind() == Token.Kind.STRING
        ? Quote.stringValue(value.text())
        : value.text();
  }
}
