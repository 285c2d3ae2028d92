package dev.lakespec.lsp.scopes;

import dev.lakespec.program.source.Span;
import dev.lakespec.program.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a walk over SQL may ask about the project, and what it has found. */
public final class Findings {
  /** The project's tables. */
  public interface Tables {
    Optional<Source> find(List<String> name);
  }

  /**
   * A {@code USING (...)}.
   *
   * @param columns the two sides of each of its columns
   */
  public record Using(Span clause, List<List<Side>> columns) {}

  /** A column of one side of a join, and the SQL that goes before its name. */
  public record Side(String qualifier, Output column) {}

  /**
   * The place of a name that is being typed.
   *
   * @param qualifier the parts of the dotted name before the one that is being typed
   */
  public record Cursor(Scope scope, List<String> qualifier, boolean wantsTable) {}

  final Tables tables;
  private final int offset;
  private final List<Mention> mentions = new ArrayList<>();
  private final List<Using> joins = new ArrayList<>();
  private @Nullable Cursor cursor;

  /** {@code offset} is that of the cursor, or -1. */
  public Findings(Tables tables, int offset) {
    this.tables = tables;
    this.offset = offset;
  }

  public Tables tables() {
    return tables;
  }

  public List<Mention> mentions() {
    return mentions;
  }

  public List<Using> joins() {
    return joins;
  }

  /** Empty unless the cursor is where a table or a value may stand. */
  public Optional<Cursor> cursor() {
    return Optional.ofNullable(cursor);
  }

  public void add(Span span, @Nullable Symbol symbol, Mention.Role role) {
    if (symbol != null) {
      mentions.add(new Mention(span, symbol, role));
    }
  }

  Output define(Term name, @Nullable SqlType type) {
    Output defined = Output.local(name.name(), type);
    add(name.span(), defined.symbol(), Mention.Role.DEFINES);
    return defined;
  }

  void noteCursor(List<Term> name, Scope scope, boolean wantsTable) {
    for (int at = 0; at < name.size(); at++) {
      if (name.get(at).span().start() <= offset && offset < name.get(at).span().end()) {
        cursor = new Cursor(scope, Term.keys(name.subList(0, at)), wantsTable);
      }
    }
  }
}
