package dev.lakespec.compiler.internal.target.databricks;

import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.importing.scripts.DdlScript;
import dev.lakespec.compiler.internal.importing.scripts.TableDraft;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.source.SourceFile;
import java.util.List;

/** Reads what Databricks answers to {@code SHOW CREATE TABLE}. */
public final class ShownTable {
  private ShownTable() {}

  /** The table's remarks name what a {@link Table} cannot hold, such as masks and keys. */
  public static Table parse(String statement) {
    Report report = new Report();
    DdlScript script = new DdlScript(report, note -> {});
    script.read(new SourceFile("SHOW CREATE TABLE", statement));
    List<TableDraft> tables = script.finish();
    if (tables.size() != 1) {
      throw new LakeFailure(
          "its definition is not understood"
              + report.sorted().stream()
                  .findFirst()
                  .map(problem -> ": " + problem.message())
                  .orElse(""),
          "plan with `--from` and `--format sql`, and run that script on Databricks");
    }
    return tables.get(0).table();
  }
}
