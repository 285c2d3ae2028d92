package dev.lakespec.compiler.internal.semantics.dialect;

import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.program.files.FileOptions;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.Tokens;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Explains how to replace a call of {@code read_files} or {@code cloud_files}, which would hide
 * from Lakespec what a query reads.
 */
final class FileReaders {
  private FileReaders() {}

  static Diagnostic refusal(Tokens sql, int name) {
    FileCall call = FileCall.at(sql, name);
    String files = "landing." + call.name().orElse("files");
    // Options about inferring a schema have no place in a file set, which lists its columns.
    Map<String, String> options = new LinkedHashMap<>();
    call.arguments()
        .forEach(
            (key, value) ->
                FileOptions.canonical("csv", key)
                    .or(() -> FileOptions.canonical("json", key))
                    .ifPresent(option -> options.put(option, value)));
    call.glob().ifPresent(glob -> options.put("pathGlobFilter", glob));
    boolean stream =
        call.isAutoLoader()
            || sql.is(sql.previous(name), "stream")
            || sql.is(sql.previous(sql.previous(name)), "stream");
    return Code.UNKNOWN_TABLE.at(
        sql.get(name).span(),
        "a query reads files through a file set, not with `" + sql.get(name).key() + "`",
        "declare `ENTITY "
            + files
            + " ("
            + call.arguments().getOrDefault("schema", "column TYPE, ...")
            + ") FORMAT "
            + Name.key(call.arguments().getOrDefault("format", "csv"))
            + (options.isEmpty()
                ? ""
                : options.entrySet().stream()
                    .map(each -> each.getKey() + " = " + Quote.string(each.getValue()))
                    .collect(joining(", ", " OPTIONS (", ")")))
            + " LOCATION "
            + Quote.string(call.folder())
            + ";` in a FILES layer, and write `FROM "
            + (stream ? "STREAM " : "")
            + files
            + "`");
  }
}
