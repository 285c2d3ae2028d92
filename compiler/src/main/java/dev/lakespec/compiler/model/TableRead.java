package dev.lakespec.compiler.model;

import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Span;
import java.util.Map;
import java.util.Optional;

/**
 * One table in the {@code FROM} of a query. Its name runs from {@code start} to {@code end} of the
 * query's text.
 *
 * @param aliasAt where an alias must go if the name is replaced by another, or -1 if none is needed
 * @param from where the read starts, including any {@code STREAM} before the name
 * @param to where the read ends, including any {@code WITH (...)} after the name
 * @param options the options in that {@code WITH}, other than those that choose the mode
 * @param inPrivateView whether the read is written in a private view that the query has inlined
 */
public record TableRead(
    Relation relation,
    Mode mode,
    Span span,
    int start,
    int end,
    int aliasAt,
    int from,
    int to,
    Map<String, String> options,
    boolean inPrivateView) {
  /** Which rows are read. */
  public enum Mode {
    WHOLE(""),
    APPENDED(""),
    CHANGE_FEED("readChangeFeed"),
    SKIPPING_CHANGES("skipChangeCommits"),
    /**
     * A range of the change feed, through {@code table_changes}. The name is written as a string.
     */
    TABLE_CHANGES("");

    private final String option;

    Mode(String option) {
      this.option = option;
    }

    /** The option of {@code STREAM} that selects this mode, or an empty string. */
    public String option() {
      return option;
    }
  }

  /** A read of a whole table, with no {@code STREAM} or {@code WITH} and no need for an alias. */
  public static TableRead whole(Relation relation, Span span, int start, int end) {
    return new TableRead(relation, Mode.WHOLE, span, start, end, -1, start, end, Map.of(), false);
  }

  public boolean stream() {
    return mode != Mode.WHOLE && mode != Mode.TABLE_CHANGES;
  }

  public boolean needsChangeFeed() {
    return mode == Mode.CHANGE_FEED || mode == Mode.TABLE_CHANGES;
  }

  /** The project's entity that is read, or whose companion is. */
  public Optional<EntityName> entity() {
    return relation instanceof Relation.Own own ? Optional.of(own.entity()) : Optional.empty();
  }
}
