package dev.lakespec.cli.cache;

import static java.util.stream.Collectors.toMap;

import dev.lakespec.compiler.internal.diagnostic.Code;
import dev.lakespec.compiler.internal.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.memo.Decoder;
import dev.lakespec.compiler.internal.memo.Encoder;
import dev.lakespec.compiler.internal.project.Project;
import dev.lakespec.compiler.internal.text.SourceFile;
import dev.lakespec.compiler.internal.text.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@code check} and {@code compile} need of a project, if its specs are as they were.
 *
 * @param chosen the environments that were checked
 * @param files the checksum of each generated file; null if they were not made
 */
public record Summary(
    List<Diagnostic> diagnostics,
    int entities,
    List<String> chosen,
    @Nullable Map<String, Long> files) {
  public static Summary of(Project project) {
    return new Summary(
        project.diagnostics(),
        project.model().entities().size(),
        project.placements().stream().map(placement -> placement.environment().name()).toList(),
        null);
  }

  public Summary with(Map<String, Long> checksums) {
    return new Summary(diagnostics, entities, chosen, checksums);
  }

  /** A diagnostic takes its file's text along, which may be a library's. */
  void write(Encoder out) {
    out.list(
        diagnostics,
        each ->
            out.text(each.code().name())
                .text(each.span().file().path())
                .text(each.span().file().text())
                .number(each.span().start())
                .number(each.span().end())
                .text(each.message())
                .textOrNull(each.hint()));
    out.number(entities).texts(chosen).flag(files != null);
    if (files != null) {
      out.list(files.entrySet(), file -> out.text(file.getKey()).number(file.getValue()));
    }
  }

  static Summary read(Decoder in) {
    Map<List<String>, SourceFile> sources = new HashMap<>();
    List<Diagnostic> diagnostics =
        in.list(
            () ->
                new Diagnostic(
                    Code.valueOf(in.text()),
                    // The constructor would take off a second byte order mark.
                    new Span(
                        sources.computeIfAbsent(
                            List.of(in.text(), in.text()),
                            file -> new SourceFile(file.get(0), "\uFEFF" + file.get(1))),
                        in.integer(),
                        in.integer()),
                    in.text(),
                    in.textOrNull()));
    return new Summary(
        diagnostics,
        in.integer(),
        in.texts(),
        in.flag()
            ? in.list(() -> Map.entry(in.text(), in.number())).stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue))
            : null);
  }
}
