package dev.lakespec.compiler.internal.semantics.check;

import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Key;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.program.load.KeyKind;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Warns about partition columns that would put only a few rows in each partition. */
final class PartitionsCheck implements Check {
  @Override
  public List<Diagnostic> run(Model model) {
    List<Diagnostic> found = new ArrayList<>();
    for (Entity entity : model.entities().values()) {
      for (Name name :
          entity.kind().isTable() ? entity.storage().partitionedBy() : List.<Name>of()) {
        Column column = Column.find(entity.columns(), name.text()).orElse(null);
        String cluster = "`CLUSTER BY (" + Quote.name(name.text()) + ")`";
        if (column != null && column.type().kind().isTimestamp()) {
          found.add(
              Code.SMALL_PARTITIONS.at(
                  name.span(),
                  "`"
                      + name.text()
                      + "` is a timestamp, so nearly every row gets a folder of its own",
                  "use " + cluster + ", or partition by a generated DATE column"));
        } else if (!model.subjects().of(entity.lineage(), name.key()).isEmpty()) {
          found.add(
              Code.SMALL_PARTITIONS.at(
                  name.span(),
                  "`"
                      + name.text()
                      + "` identifies a person, so each person gets a folder, whose name stays in the table's log",
                  "partition by a coarser column, or not at all"));
        } else if (completesKey(entity, name)) {
          found.add(
              Code.SMALL_PARTITIONS.at(
                  name.span(),
                  "with `"
                      + name.text()
                      + "` the partition columns include a whole key, so each row gets a folder of its own",
                  "use " + cluster));
        }
      }
    }
    return found;
  }

  /**
   * Whether {@code last} completes a key: it belongs to a primary, unique or merge key whose other
   * columns all come before it in {@code PARTITIONED BY}.
   */
  private static boolean completesKey(Entity entity, Name last) {
    List<Name> partitions = entity.storage().partitionedBy();
    List<String> upToHere =
        partitions.subList(0, partitions.indexOf(last) + 1).stream().map(Name::key).toList();
    return Stream.concat(
            entity.keys().stream()
                .map(Key::syntax)
                .filter(key -> key.kind() != KeyKind.FOREIGN)
                .map(key -> key.columns().stream().map(Name::key).collect(toSet())),
            Stream.of(Column.index(entity.loading().mode().keys()).keySet()))
        .anyMatch(key -> key.contains(last.key()) && upToHere.containsAll(key));
  }
}
