package dev.lakespec.program.plan;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.catalog.PersonalMemory;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.names.ObjectName;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The steps from one catalog to another. If the plan has any refusal, none of its steps may run.
 *
 * @param refresh why each of these tables must be loaded again from the start
 * @param notes remarks for a reviewer that belong to no step
 * @param remembered for each table with personal data: its record of that data after the plan
 */
public record Plan(
    List<Step> steps,
    List<Refusal> refusals,
    Map<ObjectName, String> refresh,
    List<String> notes,
    @Unstable Map<ObjectName, PersonalMemory> remembered,
    @Unstable Catalog from,
    @Unstable Catalog to) {
  public static final Plan EMPTY =
      new Plan(List.of(), List.of(), Map.of(), List.of(), Map.of(), Catalog.EMPTY, Catalog.EMPTY);

  /** The facts for planning that only a live lake can supply. */
  @Unstable
  public interface Facts {
    Facts OFFLINE =
        new Facts() {
          @Override
          public boolean hasUnreadRows(Table reader, Table source) {
            return false;
          }

          @Override
          public Optional<String> sizeOf(Table table) {
            return Optional.empty();
          }
        };

    /** Whether {@code source} has rows that the stream into {@code reader} has not loaded. */
    boolean hasUnreadRows(Table reader, Table source);

    /** The same for a stream that has no table, by the location of its checkpoint. */
    default boolean hasUnsentRows(String checkpoint, Table source) {
      return false;
    }

    /**
     * Whether some of the unread rows of {@code source} were written while it had no change feed.
     */
    default boolean hasUnreadRowsBeforeFeed(Table reader, Table source) {
      return !DeltaProperty.isOn(source.properties(), DeltaProperty.CHANGE_FEED)
          && hasUnreadRows(reader, source);
    }

    /**
     * Whether a run is known to have stopped in the middle of a batch, after it wrote that batch to
     * this table.
     */
    default boolean hasHalfWrittenBatch(Table table) {
      return false;
    }

    /** The size of a table, such as {@code 12 files, 3.4 MB}, if it is known. */
    Optional<String> sizeOf(Table table);
  }

  public List<Consent.Need> needs() {
    return steps.stream().flatMap(step -> step.needs().stream()).distinct().toList();
  }

  /** Fails with the refusals, if there are any. */
  @Unstable
  public void requireNoRefusals() {
    Refusal.requireNone(refusals);
  }
}
