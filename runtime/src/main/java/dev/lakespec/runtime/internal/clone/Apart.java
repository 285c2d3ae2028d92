package dev.lakespec.runtime.internal.clone;

import static java.util.stream.Collectors.joining;

import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.lake.Program;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.plan.Refusal;
import dev.lakespec.program.result.LakeFailure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Makes sure that nothing which an environment with clones writes is also the original
 * environment's.
 */
record Apart(Program source, Program target, String project) {
  private static final String HINT =
      "give this environment its own `root` and `schema_prefix`, and put a variable into each LOCATION that is written, as in '{data}/orders'";

  /** {@code live} are the tables that this environment has now, whose folders a clone deletes. */
  void require(List<Originals.Original> originals, List<Table> live, boolean sharesCatalog) {
    String both = " in the environment `" + source.address().environment() + "` too";
    if (sharesCatalog && source.naming().equals(target.naming())) {
      throw new LakeFailure(
          "the clone is refused, and nothing was changed: the tables have the same names" + both,
          "give this environment its own `schema_prefix` or `catalog`");
    }
    List<String> theirs =
        Stream.concat(
                writtenBy(source).values().stream(),
                originals.stream()
                    .flatMap(original -> Stream.ofNullable(original.folder()))
                    .map(Location::of))
            .map(location -> Location.bound(location, project))
            .toList();
    Predicate<String> isTheirs =
        location ->
            theirs.stream()
                .anyMatch(
                    other ->
                        Location.contains(other, Location.bound(location, project))
                            || Location.contains(Location.bound(location, project), other));
    String clashes =
        writtenBy(target).entrySet().stream()
            .filter(ours -> isTheirs.test(ours.getValue()))
            .map(
                ours ->
                    "\n  "
                        + Location.written(ours.getValue())
                        + ", the location of "
                        + ours.getKey()
                        + ", is written"
                        + both)
            .collect(joining());
    if (!clashes.isEmpty()) {
      throw new LakeFailure("the clone is refused, and nothing was changed:" + clashes, HINT);
    }
    Refusal.requireNone(
        "the clone",
        live.stream()
            .filter(table -> table.location() != null && isTheirs.test(table.location()))
            .map(
                table ->
                    new Refusal(
                        table.name(),
                        "it lies in a folder that is written" + both,
                        "have this environment's catalog forget it, which keeps its files: `lakespec sql 'DROP TABLE "
                            + table.name().sql()
                            + "'`"))
            .toList());
  }

  /** The folders that an environment writes, by what they hold. */
  private static Map<String, String> writtenBy(Program program) {
    Map<String, String> folders =
        new TreeMap<>(Map.of("the checkpoints", program.address().stateFolder() + "/checkpoints"));
    program
        .catalog()
        .tables()
        .forEach(
            table ->
                Optional.ofNullable(table.location())
                    .ifPresent(location -> folders.put(table.name().toString(), location)));
    program
        .job(Set.of())
        .flows()
        .forEach(
            flow ->
                Optional.ofNullable(flow.copy())
                    .ifPresent(copy -> folders.put(flow.entity().toString(), copy.to())));
    return folders;
  }
}
