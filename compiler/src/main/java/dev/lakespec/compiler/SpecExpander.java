package dev.lakespec.compiler;

import static java.util.stream.Collectors.toMap;

import dev.lakespec.compiler.diagnostic.Limits;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.front.expand.TemplateDiagnostics;
import dev.lakespec.compiler.internal.front.expand.Templates;
import dev.lakespec.compiler.internal.front.format.Formatter;
import dev.lakespec.compiler.internal.front.parse.FileParser;
import dev.lakespec.compiler.internal.front.parse.LimitScan;
import dev.lakespec.compiler.internal.front.source.SpecFiles;
import dev.lakespec.compiler.threads.DeepStack;
import dev.lakespec.program.Unstable;
import dev.lakespec.program.source.SourceFile;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Writes specs out without their templates. */
@Unstable
public final class SpecExpander {
  private SpecExpander() {}

  /**
   * The text of each spec, by its path. Only syntax errors are reported. A spec that has one is
   * still written out as far as it can be, but is not formatted.
   */
  public static SortedMap<String, String> expand(SortedMap<String, byte[]> specs, Report report) {
    Report found = new Report();
    SortedMap<String, String> texts = new TreeMap<>();
    try {
      texts.putAll(DeepStack.call(() -> expandHere(specs, found)));
    } catch (Limits.Exceeded exceeded) {
      found.add(exceeded.diagnostic());
    }
    report.addAll(TemplateDiagnostics.atTheirSources(found.sorted()));
    return texts;
  }

  private static Map<String, String> expandHere(SortedMap<String, byte[]> specs, Report report) {
    List<SourceFile> files =
        specs.entrySet().stream()
            .flatMap(each -> SpecFiles.decode(each.getKey(), each.getValue(), report).stream())
            .toList();
    LimitScan.check(files);
    Templates templates =
        new Templates(files.stream().map(file -> FileParser.parse(file, report)).toList(), report);
    return files.stream()
        .collect(
            toMap(
                SourceFile::path,
                file -> {
                  String text = templates.textOf(file);
                  return Formatter.format(new SourceFile(file.path(), text), new Report())
                      .orElse(text);
                }));
  }
}
