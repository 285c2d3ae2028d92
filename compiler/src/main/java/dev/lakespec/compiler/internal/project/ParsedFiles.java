package dev.lakespec.compiler.internal.project;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.front.parse.FileParser;
import dev.lakespec.compiler.internal.front.parse.LimitScan;
import dev.lakespec.compiler.internal.front.source.SpecFiles;
import dev.lakespec.compiler.syntax.ParsedFile;
import dev.lakespec.compiler.threads.Workers;
import dev.lakespec.program.source.SourceFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The result of parsing each file, which is kept for as long as the file's content stays the same.
 */
public final class ParsedFiles {
  private final Map<String, Entry> byPath = new ConcurrentHashMap<>();

  @SuppressWarnings("ArrayRecordComponent") // Entries are never compared.
  private record Entry(
      byte[] content, SourceFile file, ParsedFile parsed, List<Diagnostic> diagnostics) {}

  /** A file that cannot be decoded is reported, and has no result. */
  List<ParsedFile> parse(SortedMap<String, byte[]> specs, Workers workers, Report report) {
    byPath
        .entrySet()
        .removeIf(each -> !Arrays.equals(each.getValue().content(), specs.get(each.getKey())));
    List<SourceFile> files = new ArrayList<>();
    specs.forEach(
        (path, content) ->
            Optional.ofNullable(byPath.get(path))
                .map(Entry::file)
                .or(() -> SpecFiles.decode(path, content, report))
                .ifPresent(files::add));
    LimitScan.check(files);
    List<Entry> entries =
        workers.map(files, file -> entryOf(file, requireNonNull(specs.get(file.path()))));
    entries.forEach(entry -> report.addAll(entry.diagnostics()));
    return entries.stream().map(Entry::parsed).toList();
  }

  private Entry entryOf(SourceFile file, byte[] content) {
    Entry entry = byPath.get(file.path());
    if (entry == null) {
      Report own = new Report();
      entry = new Entry(content, file, FileParser.parse(file, own), own.sorted());
      byPath.put(file.path(), entry);
    }
    return entry;
  }
}
