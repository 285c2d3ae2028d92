package dev.lakespec.compiler.internal.load.source;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.placement.Membership;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.semantics.delta.DeltaColumns;
import dev.lakespec.compiler.internal.semantics.environment.Template;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.compiler.model.Relation;
import dev.lakespec.compiler.model.TableRead;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Maps every read of a query to the SQL of one environment. The rest of the author's text stays as
 * it is.
 */
public final class QueryBinder {
  /** Text whose only {@code FROM} is its last word, so that the next read is the first relation. */
  private static final Pattern REST_OF_SELECT_LIST = Pattern.compile("(?is)(?>.*?\\bFROM\\b)\\s+");

  /** What may follow a read without adding columns to a {@code *}. */
  private static final Pattern ALIAS_AND_FILTER =
      Pattern.compile("(?is)(\\s+(AS\\s+)?\\w+)?(?:\\s++|--[^\\n]*+)*+(WHERE\\b.*)?");

  private final Query query;
  private final boolean merged;
  private final Placement placement;
  private final Model model;

  /** {@code merged} says whether the query's rows are the events of a merge. */
  public QueryBinder(Query query, boolean merged, Placement placement) {
    this.query = query;
    this.merged = merged;
    this.placement = placement;
    this.model = placement.model();
  }

  public String sql(FileSetReader reader) {
    return sql(reader, this::filteredStream);
  }

  /** {@code wrapping} may turn the SQL of a table's read into a subquery over that read. */
  String wrapped(FileSetReader reader, Function<TableRead, UnaryOperator<String>> wrapping) {
    return sql(
        reader,
        read -> {
          if (placement.fileSet(read).isPresent()) {
            return Optional.empty();
          }
          Optional<String> filtered = filteredStream(read);
          String plain =
              filtered.orElseGet(
                  () ->
                      query.text().substring(read.from(), read.start())
                          + nameOf(read)
                          + query.text().substring(read.end(), read.to()));
          return Optional.of(wrapping.apply(read).apply(plain))
              .filter(sql -> !sql.equals(plain))
              .or(() -> filtered);
        });
  }

  /**
   * {@code replacement} may give SQL that stands in place of a whole read, with its STREAM and its
   * options.
   */
  public String sql(FileSetReader reader, Function<TableRead, Optional<String>> replacement) {
    List<Query.Edit> edits =
        new ArrayList<>(
            shortenedStar(reader)
                .map(List::of)
                .orElseGet(
                    () ->
                        query.exclusions(
                            (files, column) ->
                                reader.exposes(
                                    requireNonNull(model.entities().get(files)), column))));
    Map<Relation, String> aliases = new HashMap<>();
    for (TableRead read : query.reads()) {
      Optional<Entity> files = placement.fileSet(read);
      Optional<String> subquery =
          files
              .filter(reader::isSubquery)
              .map(set -> reader.sqlOf(set, read))
              .or(() -> replacement.apply(read));
      if (subquery.isPresent()) {
        edits.add(new Query.Edit(read.from(), read.to(), subquery.get()));
      } else if (files.isPresent() && !read.options().isEmpty()) {
        // The options go to the reader of the files.
        edits.add(
            new Query.Edit(read.from(), read.to(), "STREAM " + reader.sqlOf(files.get(), read)));
      } else {
        edits.add(
            new Query.Edit(
                read.start(),
                read.end(),
                files.map(set -> reader.sqlOf(set, read)).orElseGet(() -> nameOf(read))));
      }
      String ownName =
          read.relation() instanceof Relation.Own own
              ? own.table().name()
              : ((Relation.External) read.relation()).name().last().text();
      if ((files.isPresent() || subquery.isPresent() || !Template.variables(ownName).isEmpty())
          && read.aliasAt() >= 0) {
        String alias = Quote.name(query.aliases().getOrDefault(read.relation(), ownName));
        aliases.put(read.relation(), alias);
        edits.add(new Query.Edit(read.aliasAt(), read.aliasAt(), " AS " + alias));
      }
    }
    for (TableRead qualifier : query.qualifiers()) {
      edits.add(
          new Query.Edit(
              qualifier.start(),
              qualifier.end(),
              aliases.getOrDefault(qualifier.relation(), placement.sqlOf(qualifier.relation()))));
    }
    return Membership.inlined(query.edited(edits), placement.environment());
  }

  private String nameOf(TableRead read) {
    String name = placement.sqlOf(read.relation());
    return read.mode() == TableRead.Mode.TABLE_CHANGES ? Quote.string(name) : name;
  }

  /**
   * A subquery that streams only some rows of a table, if the read needs that. The views of a
   * {@code QUARANTINE TO FLAG} entity cannot be streamed, so their table is streamed with a filter
   * on the flag. A merge that reads a change feed must skip the {@code update_preimage} rows, which
   * are not events.
   */
  private Optional<String> filteredStream(TableRead read) {
    List<String> columns = List.of("*");
    List<String> conditions = new ArrayList<>();
    String table = placement.sqlOf(read.relation());
    boolean feed = read.mode() == TableRead.Mode.CHANGE_FEED;
    Entity source = model.entityBehind(read).filter(Entity::isFlagged).orElse(null);
    if (read.stream()
        && source != null
        && read.relation() instanceof Relation.Own own
        && !own.table().equals(source.mainTable())) {
      table = placement.nameOf(source.mainTable()).sql();
      columns =
          Column.quotedNames(
              Lists.concat(
                  own.companion().map(source::columnsOf).orElseGet(source::columns),
                  feed ? DeltaColumns.CHANGE_FEED : List.of()));
      conditions.add(Entity.FLAG.name() + " = " + (own.companion().isPresent() ? 1 : 0));
    }
    if (feed && merged) {
      conditions.add("_change_type <> 'update_preimage'");
    }
    List<String> options =
        new ArrayList<>(
            read.mode().option().isEmpty() ? List.of() : List.of(read.mode().option() + " = true"));
    read.options().forEach((key, value) -> options.add(key + " = " + Quote.string(value)));
    return conditions.isEmpty()
        ? Optional.empty()
        : Optional.of(
            SqlFormat.block(
                List.of(
                    SqlFormat.clause("SELECT", columns)
                        + "\nFROM STREAM "
                        + table
                        + (options.isEmpty() ? "" : " WITH (" + String.join(", ", options) + ")")
                        + "\n"
                        + SqlFormat.condition("WHERE", "AND", conditions))));
  }

  /**
   * Shortens {@code SELECT *, _rescued_data FROM files} to {@code SELECT * FROM files} if the
   * reader's {@code *} already ends with that column. Otherwise the query would exclude the column
   * with {@code EXCEPT}, only to select it again.
   */
  private Optional<Query.Edit> shortenedStar(FileSetReader reader) {
    if (query.stars().size() != 1 || query.reads().size() != 1 || query.stars().get(0).hasList()) {
      return Optional.empty();
    }
    TableRead read = query.reads().get(0);
    int afterStar = query.stars().get(0).offset();
    Entity files =
        placement
            .fileSet(read)
            .filter(set -> set.storage().partitionedBy().isEmpty() && afterStar < read.from())
            .orElse(null);
    if (files == null
        || !REST_OF_SELECT_LIST.matcher(query.text()).region(afterStar, read.from()).matches()
        || !ALIAS_AND_FILTER.matcher(query.text().substring(read.to())).matches()) {
      return Optional.empty();
    }
    int end = afterStar;
    List<String> excluded = new ArrayList<>();
    for (String column : query.hiddenColumnsOf(files.name())) {
      if (reader.exposes(files, column)) {
        Matcher next =
            Pattern.compile("(?i)\\s*,\\s*" + column + "(?=\\s*,|\\s+FROM\\b)")
                .matcher(query.text())
                .region(end, read.from());
        if (next.lookingAt()) {
          end = next.end();
        } else {
          excluded.add(column);
        }
      }
    }
    String except = excluded.isEmpty() ? "" : " EXCEPT (" + String.join(", ", excluded) + ")";
    return end == afterStar
        ? Optional.empty()
        : Optional.of(new Query.Edit(afterStar, end, except));
  }
}
