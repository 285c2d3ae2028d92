package dev.lakespec.compiler.internal.preview;

import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.front.expand.Macros;
import dev.lakespec.compiler.internal.front.expand.Variables;
import dev.lakespec.compiler.internal.load.source.FileViews;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.compiler.internal.semantics.references.UncheckedQuery;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.compiler.syntax.Syntax;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.load.BoundQuery;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.types.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Gives a statement of {@code sql} the project's macros and file sets. A statement that names
 * neither stays as it is.
 */
public record AdHocSql(Syntax syntax, Placement placement) {
  /** After these words, a name is declared or described, and not called. */
  private static final Set<String> BEFORE_A_DECLARED_NAME =
      Set.of("function", "table", "view", "into", "overwrite", "exists", "procedure");

  private static final Set<String> BEFORE_A_READ =
      Set.of("from", "join", ",", "using", "describe", "desc");

  public BoundQuery bind(String statement) {
    Tokens written = SqlScanner.tokens(statement);
    Tokens sql = withMacros(written);
    List<String> hidden =
        Column.names(FileSource.HIDDEN).stream()
            .filter(
                name ->
                    sql.code().stream()
                        .anyMatch(token -> token.isName() && token.key().equals(name)))
            .toList();
    Map<EntityName, FileSource> files = new LinkedHashMap<>();
    StringBuilder text = new StringBuilder();
    for (int at = 0; at < sql.size(); at++) {
      Entity set = fileSetAt(sql, at).orElse(null);
      int last = sql.next(sql.next(at));
      if (set == null) {
        text.append(sql.get(at).text());
        continue;
      } else if (sql.is(sql.next(last), ".")) {
        text.append(Quote.name(set.name().name()));
      } else {
        text.append(
            files
                .computeIfAbsent(
                    set.name(),
                    name ->
                        FileViews.whole(
                            set,
                            WholeReads.nameOf(name) + String.join("", hidden),
                            hidden,
                            placement))
                .view());
        boolean isDescribed =
            sql.previous(sql.previous(at)) < 0 && !sql.is(sql.previous(at), "from");
        text.append(
            isDescribed || UncheckedQuery.aliasAfter(sql, last).isPresent()
                ? ""
                : " AS " + Quote.name(set.name().name()));
      }
      at = last;
    }
    return new BoundQuery(
        List.copyOf(files.values()),
        files.isEmpty()
            ? sql.text().equals(written.text()) ? statement : sql.text()
            : text.toString());
  }

  /** The file set whose name starts here, where it is read or qualifies a column. */
  private Optional<Entity> fileSetAt(Tokens sql, int at) {
    int last = sql.next(sql.next(at));
    int before = sql.previous(at);
    while (sql.is(before, "(")) {
      before = sql.previous(before);
    }
    if (!sql.isName(at)
        || !sql.is(sql.next(at), ".")
        || !sql.isName(last)
        || before < 0
        || sql.is(before, ".")
        || !(sql.is(sql.next(last), ".") || BEFORE_A_READ.contains(sql.get(before).key()))) {
      return Optional.empty();
    }
    return Optional.ofNullable(
            placement
                .model()
                .entities()
                .get(new EntityName(sql.get(at).key(), sql.get(last).key())))
        .filter(
            entity ->
                entity.kind() == EntityKind.FILES
                    && !entity.fields().isEmpty()
                    && entity.storage().format() != null
                    && (entity.isTopic() || placement.locationOf(entity.name()) != null));
  }

  private Tokens withMacros(Tokens sql) {
    Set<String> declared =
        IntStream.range(0, sql.size())
            .filter(
                at ->
                    sql.isName(at)
                        && sql.previous(at) >= 0
                        && BEFORE_A_DECLARED_NAME.contains(sql.get(sql.previous(at)).key()))
            .mapToObj(at -> sql.get(at).key())
            .collect(toSet());
    List<Statement.Macro> all =
        syntax.statements().stream()
            .flatMap(
                each -> each instanceof Statement.Macro macro ? Stream.of(macro) : Stream.empty())
            .filter(macro -> !declared.contains(macro.name().key()))
            .toList();
    if (sql.code().stream()
        .noneMatch(
            token ->
                token.isName()
                    && all.stream().anyMatch(macro -> macro.name().key().equals(token.key())))) {
      return sql;
    }
    Report report = new Report();
    Environment environment = placement.environment();
    // The macros' own mistakes are reported by `check`.
    Macros macros =
        report.quietly(
            () ->
                new Macros(
                    all,
                    Set.of(),
                    Set.of(),
                    body -> Optional.empty(),
                    new Variables(environment.name(), environment.variables()),
                    report));
    return macros
        .expand(sql)
        .orElseThrow(
            () ->
                report.sorted().stream()
                    .findFirst()
                    .map(wrong -> new LakeFailure(wrong.message(), wrong.hint()))
                    .orElseGet(
                        () ->
                            new LakeFailure(
                                "a macro that it calls has an error", "see `lakespec check`")));
  }
}
