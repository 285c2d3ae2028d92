package dev.lakespec.compiler.internal.importing.pipelines;

import dev.lakespec.compiler.internal.importing.EntityNames;
import dev.lakespec.compiler.internal.importing.scripts.Dataset;
import dev.lakespec.compiler.internal.importing.scripts.TableDraft;
import dev.lakespec.compiler.internal.importing.scripts.TableName;
import dev.lakespec.compiler.internal.semantics.dialect.FileCall;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.files.SampleFiles;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Points the queries of a pipeline at entities and file sets, and leaves the rest of their text
 * alone.
 */
final class QueryRewriter {
  /** How the target {@code dlt} reads a file set strictly. A file set is as strict by itself. */
  private static final Pattern GUARDED_READ =
      Pattern.compile(
          "(?s)\\(\\s*SELECT \\* EXCEPT \\(_rescued_data\\)(?:, _metadata)?\\s+FROM ((?:STREAM )?read_files\\(\\n.*?)\\n\\s*\\)\\s+WHERE assert_true\\(_rescued_data IS NULL, _metadata\\.file_path \\|\\| ' does not fit \\w+\\.(\\w+)'\\) IS NULL\\s*\\)");

  private static final String NAME_OF_SET = "lakespecname";

  private final Names names;
  private final Parameters parameters;
  private final SampleFiles samples;
  private final boolean usesRescuedData;
  private final Map<FileCall, FileSetSpec> fileSets = new LinkedHashMap<>();

  /**
   * What a rewriter must know of the project. {@code isExternal} takes the parts of a name in lower
   * case.
   */
  record Names(
      Function<TableName, Optional<EntityName>> entities,
      Predicate<List<String>> isExternal,
      String layerOfFiles,
      Predicate<EntityName> isTaken) {}

  QueryRewriter(Names names, Parameters parameters, SampleFiles samples, List<Dataset> datasets) {
    this.names = names;
    this.parameters = parameters;
    this.samples = samples;
    this.usesRescuedData =
        datasets.stream()
            .flatMap(
                each ->
                    Stream.concat(
                        each.items.stream().map(Dataset.Item::sql),
                        each.queries().stream().map(QueryRewriter::unguarded)))
            .anyMatch(sql -> mentions(sql, FileSource.RESCUED_DATA));
  }

  Collection<FileSetSpec> fileSets() {
    return fileSets.values();
  }

  private static boolean mentions(Tokens sql, String column) {
    return sql.all().stream().anyMatch(token -> token.isName() && token.key().equals(column));
  }

  private static Tokens unguarded(Tokens query) {
    Matcher guarded = GUARDED_READ.matcher(query.text());
    return !guarded.find()
        ? query
        : SqlScanner.tokens(
            guarded
                .replaceAll("$1, " + NAME_OF_SET + " => '$2')")
                .replace(" EXCEPT (" + FileSource.METADATA + ")", ""));
  }

  /** {@code owner} is told of what is left out. */
  String rewrite(Tokens written, TableDraft owner) {
    Tokens sql = unguarded(written);
    List<Token> tokens = new ArrayList<>(sql.all());
    for (Mention mention : Mention.allIn(sql)) {
      String replacement =
          mention.readsFiles()
              ? ofFiles(sql, mention, owner)
              : mention.isCall() ? null : ofTable(mention, owner);
      if (replacement != null) {
        for (int at = mention.first(); at <= mention.last(); at++) {
          tokens.set(
              at, sql.get(at).with(Token.Kind.WORD, at == mention.first() ? replacement : ""));
        }
      }
      if (replacement != null && mention.readsFiles()) {
        keepRescuedData(sql, tokens, owner, sql.equals(written));
      } else if (replacement != null && mention.name().size() > 1) {
        shortenQualifiers(sql, mention.name(), tokens);
      }
    }
    return parameters.inSql(new Tokens(tokens), owner::notice);
  }

  /**
   * In DLT, a {@code *} over files has the column {@code _rescued_data}. Here a query must name it.
   */
  private void keepRescuedData(
      Tokens sql, List<Token> tokens, TableDraft owner, boolean isAuthors) {
    int star = sql.next(sql.next(-1));
    if (isAuthors
        && sql.is(star, "*")
        && !sql.is(sql.next(star), "except")
        && !mentions(sql, FileSource.RESCUED_DATA)) {
      if (usesRescuedData) {
        tokens.set(star, sql.get(star).withText("*, " + FileSource.RESCUED_DATA));
      } else {
        owner.notice(
            "a value that does not fit its file set fails the load; to keep such values as DLT does, select `"
                + FileSource.RESCUED_DATA
                + "` too");
      }
    }
    for (int at = 0; at < sql.size(); at++) {
      int column = sql.next(sql.next(at));
      if (sql.is(at, "except")
          && sql.is(sql.previous(at), "*")
          && sql.is(column, FileSource.RESCUED_DATA)
          && sql.is(sql.next(column), ")")) {
        IntStream.rangeClosed(sql.previous(at) + 1, sql.next(column))
            .forEach(gone -> tokens.set(gone, sql.get(gone).withText("")));
      }
    }
  }

  /** {@code LIVE.orders.id} becomes {@code orders.id}. */
  private static void shortenQualifiers(Tokens sql, List<String> table, List<Token> tokens) {
    for (int at = 0; at < sql.size(); at++) {
      int first = at;
      if (!sql.is(at - 1, ".")
          && IntStream.range(0, table.size())
              .allMatch(
                  part ->
                      sql.isName(first + 2 * part)
                          && sql.get(first + 2 * part).key().equals(Name.key(table.get(part)))
                          && sql.is(first + 2 * part + 1, "."))) {
        IntStream.range(first, first + 2 * table.size() - 2)
            .forEach(gone -> tokens.set(gone, sql.get(gone).withText("")));
      }
    }
  }

  private String ofTable(Mention mention, TableDraft owner) {
    Optional<EntityName> entity = names.entities().apply(mention.table());
    if (entity.isPresent()) {
      return entity.get().toString();
    }
    List<String> parts = mention.name().stream().map(parameters::inText).toList();
    String name = Quote.dottedName(parts);
    if (!names.isExternal().test(parts.stream().map(Name::key).toList())) {
      owner.notice(
          "it reads "
              + name
              + ", which the scripts do not define; import that table too, or declare it with `EXTERNAL "
              + (parts.size() == 1 ? "schema." : "")
              + name
              + " (column TYPE, ...);`");
    }
    return name;
  }

  private String ofFiles(Tokens sql, Mention mention, TableDraft owner) {
    FileCall call =
        mention.isCall()
            ? FileCall.at(sql, mention.first())
            : new FileCall(
                mention.name().get(1),
                new HashMap<>(Map.of("format", mention.name().get(0))),
                false);
    String wanted =
        Optional.ofNullable(call.arguments().remove(NAME_OF_SET))
            .or(call::name)
            .orElse(EntityNames.plain(owner.name.table()));
    FileSetSpec files =
        fileSets.computeIfAbsent(
            call, any -> new FileSetSpec(freeName(wanted), call, parameters, samples));
    int before = sql.previous(mention.first());
    boolean saysStream =
        sql.is(before, "stream") || (sql.is(before, "(") && sql.is(sql.previous(before), "stream"));
    if (saysStream && sql.is(before, "(") && !files.streamOptions().isEmpty()) {
      owner.leaveOut(
          "an option of its stream; write `STREAM " + files.name + files.streamOptions() + "`");
      return files.name.toString();
    }
    return (call.isAutoLoader() && !saysStream ? "STREAM " : "")
        + files.name
        + (call.isAutoLoader() || saysStream ? files.streamOptions() : "");
  }

  private EntityName freeName(String wanted) {
    return IntStream.iterate(1, number -> number + 1)
        .mapToObj(
            number ->
                new EntityName(names.layerOfFiles(), number == 1 ? wanted : wanted + "_" + number))
        .filter(
            name ->
                !names.isTaken().test(name)
                    && fileSets.values().stream().noneMatch(other -> other.name.equals(name)))
        .findFirst()
        .orElseThrow();
  }
}
