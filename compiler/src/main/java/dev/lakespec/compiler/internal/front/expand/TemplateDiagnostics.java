package dev.lakespec.compiler.internal.front.expand;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.program.source.Span;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Moves diagnostics from the text of expanded templates to the text that an author wrote. */
public final class TemplateDiagnostics {
  private TemplateDiagnostics() {}

  /** A mistake that several expansions share is reported once. The result is sorted by position. */
  public static List<Diagnostic> atTheirSources(List<Diagnostic> found) {
    Report report = new Report();
    Map<List<Object>, List<Diagnostic>> same = new LinkedHashMap<>();
    for (Diagnostic each : found) {
      if (each.span().file().origin() == null) {
        report.add(each);
      } else {
        same.computeIfAbsent(List.of(each.code(), each.span().written()), any -> new ArrayList<>())
            .add(each);
      }
    }
    for (List<Diagnostic> group : same.values()) {
      Diagnostic first = group.get(0);
      long others = group.stream().map(each -> each.span().trail().get(0)).distinct().count() - 1;
      Span use = first.span().trail().get(0);
      report.add(
          first
              .code()
              .at(
                  first.span().written(),
                  first.message()
                      + " (in the template `"
                      + requireNonNull(first.span().file().origin()).template()
                      + "`"
                      + first.span().parameter().map(place -> " at " + place).orElse("")
                      + ", from the USE at "
                      + use
                      + (others == 0 ? "" : " and " + others + " more")
                      + ")",
                  first.hint()));
    }
    return report.sorted();
  }
}
