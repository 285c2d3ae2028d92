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
 * The steps from one catalog to another. With any refusal, none of them may run.
 *
 * @param refresh why each of these tables must be loaded again from the start
 * @param notes what a reviewer should know, though no step does it
 * @param remembered what each table with personal data remembers after the plan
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

  /** What only a live lake can tell. */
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

    /** Whether some of those rows were written while the source had no change feed. */
    default boolean hasUnreadRowsBeforeFeed(Table reader, Table source) {
      return !DeltaProperty.isOn(source.properties(), DeltaProperty.CHANGE_FEED)
          && hasUnreadRows(reader, source);
    }

    /**
     * Whether it is known that a run stopped after it wrote a batch to this table, before it
     * finished that batch.
     */
    default boolean hasHalfWrittenBatch(Table table) {
      return false;
    }

    /** Such as {@code 12 files, 3.4 MB}. */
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
