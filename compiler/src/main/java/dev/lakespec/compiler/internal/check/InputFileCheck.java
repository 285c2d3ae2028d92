package dev.lakespec.compiler.internal.check;

import java.util.Set;
import java.util.Map;
import java.util.List;
import java.util.ArrayList;
import dev.lakespec.compiler.internal.text.Tokens;
import dev.lakespec.compiler.internal.text.Name;
import dev.lakespec.compiler.internal.parse.Scanner;
import dev.lakespec.compiler.internal.model.Query;
import dev.lakespec.compiler.internal.model.Model;
import dev.lakespec.compiler.internal.model.Entity;
import dev.lakespec.compiler.internal.diagnostic.Diagnostic;
import dev.lakespec.compiler.internal.diagnostic.Code;
/**
 * Spark's functions such as {@code input_file_name()} know only the files that Spark itself opens.
 * The runtime opens CSV, JSON and text files, so for those the functions would give no name.
 */
final class InputFileCheck implements Check {
  private static final Set<String> OPENED_BY_RUNTIME = Set.of("csv", "json", "text");
  private static final Map<String, String> IN_PLACE_OF =
      Map.of(
          "input_file_name", "_metadata.file_path",
          "input_file_block_start", "_metadata.file_block_start",
          "input_file_block_length", "_metadata.file_block_length");

  @Override
  public List<Diagnostic> run(Model model) {
    List<Diagnostic> found = new ArrayList<>();
    for (Entity entity : model.entities().values()) {
      Query query = entity.query();
      if (query == null || !Name.key(query.text()).contains("input_file_")) {
        continue;
      }
      boolean readsText =
          query.reads().stream()
              .flatMap(read -> model.entityBehind(read).stream())
              .map(source -> source.storage().format())
              .anyMatch(format -> format != null && OPENED_BY_RUNTIME.contains(format));
      Tokens sql = Scanner.tokens(query.text());
      for (int at = 0; readsText && at < sql.size(); at++) {
        String column = sql.isName(at) ? IN_PLACE_OF.get(sql.get(at).key()) : null;
        if (column != null && sql.is(sql.next(at), "(")) {
          found.add(
              Code.SQL_ANALYSIS.at(
                  query.span(),
                  "`" + sql.get(at).key() + "()` does not know the files of a CSV, JSON or text file set",
                  "write `" + column + "`"));
        }
      }
    }
    return found;
  }
}
