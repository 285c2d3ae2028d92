package dev.lakespec.compiler.internal.migrate.plan;

import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.internal.load.Flows;
import dev.lakespec.compiler.internal.migrate.diff.Change;
import dev.lakespec.compiler.internal.migrate.diff.Differ;
import dev.lakespec.compiler.internal.migrate.privacy.StoredValues;
import dev.lakespec.compiler.internal.migrate.reshape.Disruption;
import dev.lakespec.compiler.internal.placement.Placement;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.catalog.Ddl;
import dev.lakespec.program.catalog.FlowState;
import dev.lakespec.program.catalog.Marks;
import dev.lakespec.program.catalog.StreamState;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.load.FullRefresh;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.plan.Refusal;
import dev.lakespec.program.plan.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the streams that cannot resume from their checkpoints after a plan, and so need a full
 * refresh.
 */
final class Refreshes {

  private final Map<ObjectName, String> reasons = new LinkedHashMap<>();
  private final List<Step> first = new ArrayList<>();
  private final List<Step> last = new ArrayList<>();

  private final List<Refusal> refusals = new ArrayList<>();

  /** The tables that need a full refresh because of this plan, and did not need one before. */
  private final Set<ObjectName> caused = new HashSet<>();

  Refreshes(
      Differ.Diff diff,
      Catalog to,
      Placement placement,
      Map<ObjectName, Disruption> disruptions,
      Plan.Facts facts) {
    refusals.addAll(Resending.refusals(placement, diff.earlier(), disruptions, facts));
    Map<ObjectName, String> noted = reasonsMarkedBy(diff.changes());
    for (Table wanted : to.tables()) {
      Table reader = diff.earlier().get(wanted.name());
      List<String> sources = StreamState.sourcesOf(wanted);
      if (reader == null || sources.isEmpty()) {
        continue;
      }
      String reason = noted.getOrDefault(wanted.name(), reader.mark(Marks.REFRESH));
      Disruption own = disruptions.get(wanted.name());
      if (reason == null && (own == Disruption.REPLACES || own == Disruption.STRANDS_CHECKPOINT)) {
        reason =
            own == Disruption.REPLACES
                ? "SQL alone cannot rewrite it and keep its checkpoint"
                : "SQL alone cannot move its checkpoint";
        last.add(markForRefresh(wanted.name(), reason));
      }
      for (Map.Entry<ObjectName, Disruption> source : disruptions.entrySet()) {
        if (reason == null && sources.contains(source.getKey().toString())) {
          reason =
              whySourceChangeNeedsRefresh(
                  wanted,
                  source.getKey(),
                  source.getValue(),
                  () ->
                      facts.hasUnreadRows(
                          reader, requireNonNull(diff.earlier().get(source.getKey()))));
          if (reason != null) {
            (reader.registered() ? first : last).add(markForRefresh(reader.name(), reason));
          }
        }
      }
      if (reason == null) {
        reason = whyChangeFeedIsIncomplete(wanted, diff, placement, facts);
        if (reason != null) {
          (reader.registered() ? first : last).add(markForRefresh(reader.name(), reason));
        }
      }
      if (reader.mark(Marks.REFRESH) == null
          && (reason != null || refreshedAmong(sources, caused).isPresent())) {
        caused.add(wanted.name());
      }
      // A stream that needs a refresh only because its source does is not marked here. The refresh
      // of the source sets that mark.
      Optional.ofNullable(reason)
          .or(() -> refreshedAmong(sources, reasons.keySet()))
          .ifPresent(why -> reasons.put(wanted.name(), why));
      if (caused.contains(wanted.name())
          && "false".equalsIgnoreCase(wanted.mark(FullRefresh.RESET_ALLOWED))) {
        refusals.add(
            new Refusal(
                wanted.name(),
                "it could only load again after a full refresh, which its `"
                    + FullRefresh.RESET_ALLOWED
                    + "` forbids: "
                    + reasons.get(wanted.name()),
                "remove that property, or take the edit back; where rows are not loaded yet, run first"));
      }
    }
  }

  /**
   * The reason for a refresh if an edited stream reads a change feed, and has unread commits from
   * before the feed was enabled; otherwise null.
   */
  private static @Nullable String whyChangeFeedIsIncomplete(
      Table wanted, Differ.Diff diff, Placement placement, Plan.Facts facts) {
    Table reader = requireNonNull(diff.earlier().get(wanted.name()));
    if (!StoredValues.changesQuery(reader, wanted)) {
      return null;
    }
    Entity entity =
        requireNonNull(placement.model().entities().get(placement.ownerOf(wanted.name())));
    for (ObjectName name : Flows.changeFeedsOf(entity, placement)) {
      Table source = diff.earlier().get(name);
      if (source != null && facts.hasUnreadRowsBeforeFeed(reader, source)) {
        return name
            + " has rows that were not loaded yet, and that its change feed lacks; to avoid the refresh, run before this edit";
      }
    }
    return null;
  }

  List<Refusal> refusals() {
    return refusals;
  }

  private static Map<ObjectName, String> reasonsMarkedBy(List<Change> changes) {
    Map<ObjectName, String> noted = new HashMap<>();
    for (Change change : changes) {
      if (change instanceof Change.ChangeLoad load && load.set().containsKey(Marks.REFRESH)) {
        noted.put(load.table().name(), load.set().get(Marks.REFRESH));
      } else if (change instanceof Change.AdoptTable adoption
          && adoption.marks().containsKey(Marks.REFRESH)) {
        noted.put(adoption.table().name(), adoption.marks().get(Marks.REFRESH));
      }
    }
    return noted;
  }

  private static @Nullable String whySourceChangeNeedsRefresh(
      Table reader,
      ObjectName source,
      Disruption disruption,
      java.util.function.BooleanSupplier hasUnreadRows) {
    if (disruption == Disruption.CHANGES_ROWS || disruption == Disruption.REPLACES) {
      return "the stored rows or columns of " + source + " change under its stream";
    }
    if (disruption == Disruption.CHANGES_TYPES
        && FlowState.allOf(reader).values().stream().anyMatch(FlowState::keepsState)) {
      return "it keeps state between batches, and the types of " + source + " changed";
    }
    return disruption != Disruption.STRANDS_CHECKPOINT && hasUnreadRows.getAsBoolean()
        ? source + " changed shape while it had rows that were not loaded yet"
        : null;
  }

  private static Optional<String> refreshedAmong(List<String> sources, Set<ObjectName> refreshed) {
    return refreshed.stream()
        .filter(
            table ->
                sources.contains(table.toString())
                    || Arrays.stream(Companion.values())
                        .anyMatch(companion -> sources.contains(table + companion.suffix())))
        .findFirst()
        .map(table -> "it streams from " + table + ", once that has been refreshed");
  }

  private static Step markForRefresh(ObjectName table, String reason) {
    return Step.of(
        table,
        Step.Kind.ALTER,
        "note that it needs a full refresh",
        List.of(),
        Ddl.changeProperties(table, Map.of(Marks.REFRESH, reason), List.of()));
  }

  Map<ObjectName, String> reasons() {
    return Collections.unmodifiableMap(reasons);
  }

  /**
   * Adds the steps that mark tables as needing a refresh. A mark is set before the change that
   * causes it, where possible: after a crash between the two, the next plan would no longer see
   * that change.
   */
  List<Step> around(List<Step> steps) {
    return Stream.of(first, steps, last).flatMap(List::stream).toList();
  }
}
