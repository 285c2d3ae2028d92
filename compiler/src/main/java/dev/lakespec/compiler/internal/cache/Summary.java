package dev.lakespec.compiler.internal.cache;

import static java.util.stream.Collectors.toMap;

import dev.lakespec.compiler.diagnostic.CheckResult;
import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.source.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The cached result from which {@code check} and {@code compile} answer while no spec has changed.
 *
 * @param files the checksum of each generated file; null if no files were generated
 */
public record Summary(CheckResult result, @Nullable Map<String, Long> files) {

  /**
   * Each diagnostic is stored with the text of its file, since that file may belong to a library
   * instead of the project.
   */
  void write(Encoder out) {
    out.list(
        result.diagnostics(),
        each ->
            out.text(each.code().name())
                .text(each.span().file().path())
                .text(each.span().file().text())
                .number(each.span().start())
                .number(each.span().end())
                .text(each.message())
                .textOrNull(each.hint()));
    out.number(result.entities())
        .texts(result.environments())
        .texts(result.checked())
        .flag(files != null);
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
                    // SourceFile strips one leading byte order mark. Give it one to strip, so that
                    // the stored text stays as it is.
                    new Span(
                        sources.computeIfAbsent(
                            List.of(in.text(), in.text()),
                            file -> new SourceFile(file.get(0), "\uFEFF" + file.get(1))),
                        in.integer(),
                        in.integer()),
                    in.text(),
                    in.textOrNull()));
    return new Summary(
        new CheckResult(diagnostics, in.integer(), in.texts(), in.texts()),
        in.flag()
            ? in.list(() -> Map.entry(in.text(), in.number())).stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue))
            : null);
  }
}
