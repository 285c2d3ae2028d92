package dev.lakespec.compiler.internal.flow;

import dev.lakespec.compiler.internal.environment.Environment;
import dev.lakespec.compiler.internal.layout.Placement;
import dev.lakespec.compiler.internal.model.Assertion;
import dev.lakespec.compiler.internal.model.EntityName;
import dev.lakespec.compiler.internal.model.Query;
import dev.lakespec.compiler.internal.sql.Layout;
import dev.lakespec.compiler.internal.text.Lists;
import java.util.List;
import java.util.Set;

/**
 * An assertion in one environment. The one value of its query is TRUE if it holds.
 *
 * @param entities those that it names
 * @param fails whether a violation fails the run
 * @param discreet whether it reads a table with sensitive columns, so that an error may quote no
 *     value
 */
public record AssertionQuery(
    String name,
    boolean fails,
    List<EntityName> entities,
    BoundQuery query,
    List<String> notes,
    boolean discreet) {
  public static AssertionQuery of(Assertion assertion, Placement placement) {
    Query query = assertion.query();
    return new AssertionQuery(
        assertion.name(),
        assertion.fails(),
        query.reads().stream().flatMap(read -> read.entity().stream()).distinct().toList(),
        placement.environment().target() == Environment.Target.DLT
            ? new BoundQuery(List.of(), ReadFiles.bind(query, false, placement))
            : BoundQuery.of(query, null, placement),
        assertion.notes(),
        placement.model().anySensitiveIn(query.reads()));
  }

  /** One that names only EXTERNAL tables is about any selection. */
  public boolean isAbout(Set<EntityName> selected) {
    return entities.isEmpty() || entities.stream().anyMatch(selected::contains);
  }

  public List<String> statements() {
    return Lists.plus(
        query.files().stream().map(FileSource::sql).toList(),
        Layout.noted(
            notes, "-- lakespec: " + (fails ? "fail" : "warn") + " unless true\n" + query.sql()));
  }
}
