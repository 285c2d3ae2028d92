package dev.lakespec.program.stored;

import dev.lakespec.program.load.Increment;
import dev.lakespec.program.load.Inputs;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.sql.Directive;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes the {@link Inputs} of a recomputed entity into its load file, and reads them back. */
final class InputsText {
  private static final String CHANGED_VALUES = "changed";
  private static final String PARTIAL_WRITE = "instead";

  private InputsText() {}

  /** The lines that go above the first statement. */
  static String lines(Inputs inputs) {
    List<String> lines =
        new ArrayList<>(
            List.of(
                Directive.line(
                    "skip this load if its statements, files and inputs are unchanged")));
    lines.addAll(
        Directive.lines(
            "  tables",
            inputs.tables().stream().map(table -> Quote.string(table.toString())).toList()));
    lines.addAll(
        Directive.lines(
            "  external tables", inputs.externals().stream().map(Quote::path).toList()));
    if (!inputs.context().isEmpty()) {
      lines.add(Directive.line("  views and settings with the digest ?", inputs.context()));
    }
    return String.join("\n", lines) + "\n\n";
  }

  /** The statements that go below those of the whole load. */
  static List<String> statements(Increment increment) {
    List<String> statements = new ArrayList<>();
    for (Increment.Feed feed : increment.feeds()) {
      statements.add(
          Directive.line(
                  CHANGED_VALUES + " values, with the new commits of ? as ?",
                  feed.table(),
                  Increment.CHANGES)
              + "\n"
              + feed.values());
    }
    for (int at = 0; at < increment.writes().size(); at++) {
      statements.add(
          Directive.line(
                  PARTIAL_WRITE
                      + " of write "
                      + (at + 1)
                      + ", if the batch has only the rows of the values in ?",
                  Increment.CHANGED)
              + "\n"
              + increment.writes().get(at));
    }
    if (increment.count() != null) {
      statements.add(
          Directive.line(PARTIAL_WRITE + " of the count, in that case") + "\n" + increment.count());
    }
    return statements;
  }

  static boolean isOfIncrement(String statement) {
    return Set.of(CHANGED_VALUES, PARTIAL_WRITE)
        .contains(LoadText.verbOf(Directive.above(statement)));
  }

  /** Null if the load has no inputs. */
  static @Nullable Inputs read(List<String> statements) {
    List<Directive> first = Directive.above(statements.get(0));
    if (first.stream().noneMatch(line -> line.verb().equals("skip"))) {
      return null;
    }
    List<Increment.Feed> feeds = new ArrayList<>();
    List<String> writes = new ArrayList<>();
    String count = null;
    for (String statement : statements) {
      List<Directive> lines = Directive.above(statement);
      if (LoadText.verbOf(lines).equals(CHANGED_VALUES)) {
        feeds.add(
            new Increment.Feed(Lists.last(lines).arguments().get(0), Directive.below(statement)));
      } else if (LoadText.verbOf(lines).equals(PARTIAL_WRITE) && Lists.last(lines).says("count")) {
        count = Directive.below(statement);
      } else if (LoadText.verbOf(lines).equals(PARTIAL_WRITE)) {
        writes.add(Directive.below(statement));
      }
    }
    return new Inputs(
        FileSetText.argumentsOf("tables", first).stream().map(ObjectName::parse).toList(),
        FileSetText.argumentsOf("external", first),
        String.join("", FileSetText.argumentsOf("views", first)),
        feeds.isEmpty() ? null : new Increment(feeds, writes, count));
  }
}
