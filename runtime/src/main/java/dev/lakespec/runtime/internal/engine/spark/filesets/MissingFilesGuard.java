package dev.lakespec.runtime.internal.engine.spark.filesets;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.load.BatchOperation;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.LoadScript;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.io.IOException;
import java.util.List;

/**
 * Keeps a recomputed table from being emptied by a folder that is gone, as when a volume is not
 * mounted or a path is mistyped.
 */
public final class MissingFilesGuard {
  private MissingFilesGuard() {}

  /**
   * Fails if a file set has no content and the load would empty a table. The views of the file
   * sets, and the view of the batch if the load has one, must exist already.
   */
  public static void check(SparkStatements spark, Flow flow) throws IOException {
    LoadScript script = requireNonNull(flow.load());
    for (FileSource set : script.files()) {
      if (!Boolean.parseBoolean(set.options().get("allowEmpty"))
          && !FileListing.of(set, spark).hasContent()
          && wouldEmptyATable(spark, flow, script)) {
        throw new LakeFailure(
            "it would lose all its rows, since "
                + set.entity()
                + " has no files with content at "
                + spark.shown(set.path())
                + "; the rows were kept",
            "bring the files back; if no files really means no rows, give "
                + set.entity()
                + " `OPTIONS (allowEmpty = true)`");
      }
    }
  }

  private static boolean wouldEmptyATable(SparkStatements spark, Flow flow, LoadScript script) {
    ObjectName table = flow.stored().get(0);
    if (script.batch() == null) {

      return hasRows(spark, table) && spark.frame(script.rows()).isEmpty();
    }
    List<JsonNode> counts =
        spark.execute(statementOf(script, BatchOperation.Count.class)).values().get(0);
    long good = counts.get(1).asLong();
    long quarantined = counts.get(2).asLong();
    return good == 0
        && (quarantined == 0 ? flow.stored() : List.of(table))
            .stream().anyMatch(each -> hasRows(spark, each));
  }

  private static String statementOf(LoadScript script, Class<? extends BatchOperation> kind) {
    return script.operations().stream().filter(kind::isInstance).findFirst().orElseThrow().sql();
  }

  private static boolean hasRows(SparkStatements spark, ObjectName table) {
    return !spark.session().table(table.sql()).isEmpty();
  }
}
