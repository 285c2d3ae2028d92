package dev.lakespec.runtime.internal.jdbc;

import dev.lakespec.compiler.internal.analysis.scripts.DdlScript;
import dev.lakespec.compiler.internal.catalog.Table;
import dev.lakespec.compiler.internal.delta.DeltaProperty;
import dev.lakespec.compiler.internal.diagnostic.Report;
import dev.lakespec.compiler.internal.text.SourceFile;
import dev.lakespec.runtime.internal.engine.LakeFailure;
import java.util.Map;

/** Reads what Databricks answers to {@code SHOW CREATE TABLE}. */
final class ShownTable {
  private ShownTable() {}

  static Table parse(String statement) {
    Report report = new Report();
    DdlScript script = new DdlScript(report, note -> {});
    script.read(new SourceFile("SHOW CREATE TABLE", statement));
    if (script.tables().size() != 1) {
      throw new LakeFailure(
          "its definition is not understood"
              + report.sorted().stream()
                  .findFirst()
                  .map(problem -> ": " + problem.message())
                  .orElse(""),
          "plan with `--from` and `--format sql`, and run that script on Databricks");
    }
    Table table = script.tables().get(0);
    return table.with(
        Map.of(),
        table.properties().keySet().stream()
            .filter(key -> key.startsWith(DeltaProperty.CONSTRAINT_PREFIX))
            .toList());
  }
}
