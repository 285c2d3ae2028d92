package dev.lakespec.compiler.internal.importing.pipelines;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.importing.EntityNames;
import dev.lakespec.compiler.internal.importing.SpecText;
import dev.lakespec.compiler.internal.importing.scripts.ChangeFlow;
import dev.lakespec.compiler.internal.importing.scripts.Dataset;
import dev.lakespec.compiler.internal.importing.scripts.TableDraft;
import dev.lakespec.compiler.internal.sql.Margins;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Merge;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.sql.NormalSql;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The spec of one dataset. Some of what it says is settled by checking it, and trying again. */
final class DatasetSpec {
  private static final Set<Code> OF_COLUMNS =
      EnumSet.of(Code.CONTRACT, Code.UNKNOWN_COLUMN, Code.COLUMN);

  /** DLT casts a query's values to the listed types, and a view's list renames by position. */
  private enum Fit {
    AS_WRITTEN,
    CONVERTED,
    RENAMED,
    RENAMED_AND_CONVERTED,
    NONE_HELPS
  }

  final EntityName name;
  private final Dataset dataset;
  private final TableDraft table;
  private final List<String> items = new ArrayList<>();
  private final List<String> queries = new ArrayList<>();
  private final @Nullable MergeSpec merge;
  private Fit fit = Fit.AS_WRITTEN;

  DatasetSpec(EntityName name, Dataset dataset, QueryRewriter rewriter, Parameters parameters) {
    this.name = name;
    this.dataset = dataset;
    this.table = dataset.table;
    dataset.flows.sort(comparing(Dataset.Flow::once));
    Function<Tokens, String> sql = tokens -> parameters.inSql(tokens, table::notice);
    List<ChangeFlow> changes =
        dataset.flows.stream().map(Dataset.Flow::changes).filter(Objects::nonNull).toList();
    merge = changes.isEmpty() ? null : new MergeSpec(changes.get(0), sql);
    if (changes.stream().map(each -> new MergeSpec(each, sql).clause(List.of())).distinct().count()
        > 1) {
      table.notice(
          "its flows merge in different ways, and an entity merges all its flows as the first does");
    }
    if (merge != null) {
      dataset.items.removeIf(
          item ->
              Merge.START.equalsIgnoreCase(item.column())
                  || Merge.END.equalsIgnoreCase(item.column()));
    }
    dataset.items.forEach(
        item ->
            items.add(
                SpecText.comments(item.comments(), List.of())
                    + (item.column() == null ? sql.apply(item.sql()) : item.sql().text())));
    dataset
        .queries()
        .forEach(query -> queries.add(rewriter.rewrite(Margins.dedented(query), table)));
    if (dataset.kind == Dataset.Kind.TEMPORARY_VIEW && !isPrivateView()) {
      table.notice(
          "this temporary view is stored as a table, since a private view takes no expectations");
    }
    if (dataset.kind == Dataset.Kind.VIEW || isPrivateView()) {
      table
          .properties
          .keySet()
          .forEach(key -> table.leaveOut("the property `" + key + "`, since a view has none"));
      table.properties.clear();
    }
  }

  private boolean isPrivateView() {
    return dataset.kind == Dataset.Kind.TEMPORARY_VIEW
        && dataset.items.stream().allMatch(item -> item.column() != null);
  }

  List<String> notices() {
    return Lists.concat(
            table.notices(),
            merge != null && merge.hidesColumns() && !merge.knowsSource() && listed().isEmpty()
                ? List.of(
                    "the columns of its source are unknown, so it stores them all; list those of COLUMNS after its name")
                : List.of())
        .stream()
        .distinct()
        .toList();
  }

  private List<String> listed() {
    return dataset.items.stream().map(Dataset.Item::column).filter(Objects::nonNull).toList();
  }

  /** Takes the result of a check, and returns whether the spec has changed by it. */
  boolean learn(Entity entity, List<Diagnostic> errors) {
    if (merge != null && merge.learn(entity.given())) {
      return true;
    }
    for (Diagnostic error : errors) {
      Optional<String> property =
          table.properties.keySet().stream()
              .filter(
                  key ->
                      error.span().text().contains(key)
                          || error.message().contains("`" + key + "`"))
              .findFirst();
      if (error.code() == Code.PROPERTY && property.isPresent()) {
        table.properties.remove(property.get());
        table.leaveOut("the property `" + property.get() + "`: " + error.message());
        return true;
      } else if (error.code() == Code.KEY && !table.keys.isEmpty()) {
        table.leaveOut(
            "the key " + table.keys.remove(table.keys.size() - 1).sql() + ": " + error.message());
        return true;
      }
    }
    if (fit == Fit.NONE_HELPS
        || listed().isEmpty()
        || errors.stream().noneMatch(error -> OF_COLUMNS.contains(error.code()))) {
      return false;
    }
    boolean mayRename = dataset.kind != Dataset.Kind.STREAMING_TABLE;
    fit =
        switch (fit) {
          case AS_WRITTEN -> Fit.CONVERTED;
          case CONVERTED -> mayRename ? Fit.RENAMED : Fit.NONE_HELPS;
          case RENAMED -> Fit.RENAMED_AND_CONVERTED;
          case RENAMED_AND_CONVERTED, NONE_HELPS -> Fit.NONE_HELPS;
        };
    return true;
  }

  /** Forgets what {@link #learn} has found, after columns have been renamed. */
  void startOver() {
    fit = Fit.AS_WRITTEN;
    Optional.ofNullable(merge).ifPresent(MergeSpec::forget);
  }

  /** {@code renamed} gives the new name of each column that an entity may not have. */
  String text(UnaryOperator<String> renamed) {
    List<String> all = new ArrayList<>(queries);
    int first = dataset.query == null ? 0 : 1;
    Set<String> used =
        dataset.items.stream()
            .filter(item -> item.column() == null)
            .flatMap(item -> NormalSql.namesIn(item.sql().text()).stream())
            .collect(toSet());
    for (int at = 0; at < dataset.flows.size(); at++) {
      if (merge != null && dataset.flows.get(at).changes() != null) {
        all.set(first + at, merge.query(all.get(first + at), used, renamed));
      }
    }
    if (fit == Fit.RENAMED
        || fit == Fit.RENAMED_AND_CONVERTED
        || (isPrivateView() && !listed().isEmpty())) {
      all.set(
          0,
          "SELECT *\nFROM (\n"
              + SqlFormat.indent(all.get(0))
              + "\n) AS t ("
              + Quote.names(listed())
              + ")");
    }
    // The first flow becomes the entity's own query if it is the only one of AUTO CDC, or if
    // nothing else gives the columns.
    boolean takesFlow =
        dataset.query == null
            && !dataset.flows.get(0).once()
            && ((dataset.flows.size() == 1 && merge != null)
                || dataset.items.stream().noneMatch(Dataset.Item::hasType));
    List<String> remarks =
        Stream.of(
                table.remarks,
                takesFlow ? dataset.flows.get(0).comments() : List.<String>of(),
                isPrivateView()
                    ? Stream.ofNullable(table.comment).flatMap(String::lines).toList()
                    : List.<String>of())
            .flatMap(List::stream)
            .toList();
    StringBuilder text =
        new StringBuilder(SpecText.comments(remarks, notices()))
            .append(isPrivateView() ? "PRIVATE VIEW " + name : head())
            .append(first == 1 || takesFlow ? body(all.get(0)) : ";");
    for (int at = takesFlow ? 1 : 0; at < dataset.flows.size(); at++) {
      Dataset.Flow flow = dataset.flows.get(at);
      // The target `dlt` puts the entity's name before that of a flow.
      String own =
          EntityNames.plain(requireNonNullElse(flow.name(), "changes_" + (at + 1)))
              .replaceFirst("^" + name.layer() + "__" + name.name() + "__flow_", "");
      text.append("\n\n")
          .append(SpecText.comments(flow.comments(), List.of()))
          .append("FLOW ")
          .append(own)
          .append(" INTO ")
          .append(name)
          .append(flow.once() ? " ONCE" : "")
          .append(body(all.get(first + at)));
    }
    return SqlScanner.tokens(text.toString())
        .map(
            token ->
                token.isName() && !renamed.apply(token.key()).equals(token.key())
                    ? token.withText(renamed.apply(token.key()))
                    : token)
        .text();
  }

  private static String body(String query) {
    return "\nAS\n" + query + "\n;";
  }

  private String head() {
    List<String> list = new ArrayList<>();
    List<String> columns = listed();
    if (merge != null && columns.isEmpty()) {
      columns = Column.names(merge.stored());
      list.addAll(
          merge.hidesColumns()
              ? merge.stored().stream().map(column -> column.bare().sql()).toList()
              : List.of());
    }
    list.addAll(items);
    table.checks.forEach(
        (check, condition) ->
            list.add("CONSTRAINT " + Quote.name(check) + " CHECK (" + condition + ")"));
    table.keys.forEach(key -> list.add(key.sql()));
    if (dataset.kind != Dataset.Kind.VIEW && fit != Fit.AS_WRITTEN && fit != Fit.CONVERTED) {
      // In a table's list, a name alone says nothing.
      list.removeIf(item -> SqlScanner.tokens(item).code().size() == 1);
    }
    List<String> clauses = new ArrayList<>(dataset.clauses);
    Optional.ofNullable(table.comment)
        .ifPresent(comment -> clauses.add("COMMENT " + Quote.string(comment)));
    Optional.ofNullable(table.location)
        .ifPresent(location -> clauses.add("LOCATION " + Quote.path(Location.written(location))));
    if (dataset.kind != Dataset.Kind.VIEW
        && (fit == Fit.CONVERTED || fit == Fit.RENAMED_AND_CONVERTED)) {
      clauses.add("CONFORM");
    }
    if (!table.properties.isEmpty()) {
      clauses.add(
          "TBLPROPERTIES (" + String.join(", ", SqlFormat.settings(table.properties)) + ")");
    }
    if (merge != null) {
      clauses.add(merge.clause(columns));
    }
    return (dataset.kind == Dataset.Kind.VIEW ? "VIEW " : "ENTITY ")
        + name
        + (list.isEmpty() ? "" : " (\n" + String.join(",\n", list) + "\n)")
        + clauses.stream().map(clause -> "\n" + clause).collect(joining());
  }
}
