package dev.lakespec.program.upkeep;

import dev.lakespec.program.load.BatchOperation;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The statements that pass an entity's quarantined rows through its repairs, conversions and
 * expectations again.
 *
 * @param target the table that gets those which pass
 * @param table the table that holds them now
 * @param quarantined the condition that a row of that table is one of them
 * @param given the columns of that table that the query gives, in lower case, each with its earlier
 *     name if the spec says one, or else its own
 * @param batch the query for the rows, checked anew, which the other statements read as {@link
 *     LoadScript#BATCH}
 * @param operations count the batch, and write the rows that now pass
 * @param changes the query for the number of rows that leave quarantine, or stay for other reasons
 *     than before
 * @param remaining the query for the rows that stay, with the columns of {@code table}
 * @param refusal null unless the entity's rows cannot be replayed
 */
public record Replay(
    EntityName entity,
    ObjectName target,
    ObjectName table,
    String quarantined,
    Map<String, String> given,
    String batch,
    List<BatchOperation> operations,
    String changes,
    String remaining,
    @Nullable LakeFailure refusal) {
  /** The query that has a row if any is quarantined. */
  public String anyRow() {
    return "SELECT 1 FROM " + table.sql() + " WHERE " + quarantined + " LIMIT 1";
  }

  /** The refusal of quarantined rows that lack values which the query gave. */
  public static LakeFailure lacking(EntityName entity, String message) {
    return new LakeFailure(
        message,
        "load the rows from their source again, after `lakespec restore` or with "
            + LakeFailure.refreshCommand(entity));
  }
}
