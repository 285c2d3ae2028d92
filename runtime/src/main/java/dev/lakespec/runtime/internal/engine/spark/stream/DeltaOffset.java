package dev.lakespec.runtime.internal.engine.spark.stream;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lakespec.program.text.Json;
import java.util.Optional;

/** A stream's position in one Delta table, as a line of its checkpoint has it. */
public record DeltaOffset(ObjectNode fields) {
  /** Where a stream goes on, and where its last batch is said to have started. */
  public record Move(DeltaOffset before, DeltaOffset to) {}

  public static Optional<DeltaOffset> in(String line) {
    return Json.read(line)
        .filter(offset -> offset.has("reservoirId"))
        .map(offset -> new DeltaOffset((ObjectNode) offset));
  }

  public String tableId() {
    return fields.path("reservoirId").asText();
  }

  public long version() {
    return fields.path("reservoirVersion").asLong();
  }

  /** The last file of that version that was read, or a negative number if none was. */
  public long index() {
    return fields.path("index").asLong();
  }

  /** Whether the stream is still reading the rows that the table had when it started. */
  public boolean isInSnapshot() {
    return fields.path("isStartingVersion").asBoolean();
  }

  /** The same place, in a version of this or another table. */
  public DeltaOffset in(String tableId, long version) {
    return new DeltaOffset(
        fields.deepCopy().put("reservoirId", tableId).put("reservoirVersion", version));
  }

  /** The start of a version's commit. */
  public DeltaOffset atStartOf(long version) {
    return new DeltaOffset(
        fields
            .deepCopy()
            .put("reservoirVersion", version)
            .put("index", -1)
            .put("isStartingVersion", false));
  }

  public String line() {
    return Json.line(fields);
  }
}
