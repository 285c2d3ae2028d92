package dev.lakespec.compiler.internal.load;

import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.internal.semantics.plain.TypeTable;
import dev.lakespec.compiler.internal.sql.Volatility;
import dev.lakespec.compiler.model.Assertion;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.model.Query;
import dev.lakespec.program.files.FileCopy;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.lake.EngineSpec;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds out whether files on this machine are all that can give a run something to do. */
public final class LocalInputs {
  private LocalInputs() {}

  /** The folders that the loads read, if nothing else matters. */
  public static Optional<List<String>> foldersOf(Model model, LakeAddress address, Job job) {
    List<Flow> flows = job.flows();
    boolean isClosed =
        address.engine() instanceof EngineSpec.OwnSession own
            && own.master() == null
            && own.settings().keySet().stream().noneMatch(EngineSpec::namesMetastore)
            && address.leaseFolder() == null
            && model.externals().isEmpty()
            && model.entities().values().stream().allMatch(LocalInputs::restsWithItsInputs)
            && model.assertions().stream().allMatch(LocalInputs::isRepeatable)
            && flows.stream()
                .noneMatch(
                    flow ->
                        flow.isCheckedView()
                            || flow.queries().stream()
                                .anyMatch(query -> query.load().snapshots() != null)
                            || (flow.kind() == EntityKind.RECOMPUTED
                                && (flow.load() == null || flow.load().inputs() == null)));
    List<String> folders =
        Stream.concat(
                flows.stream().flatMap(flow -> Stream.ofNullable(flow.copy())).map(FileCopy::from),
                Stream.concat(
                        flows.stream()
                            .flatMap(flow -> flow.queries().stream())
                            .flatMap(query -> query.load().files().stream()),
                        job.assertions().stream()
                            .flatMap(assertion -> assertion.query().files().stream()))
                    .map(FileSource::path))
            .distinct()
            .toList();
    return Optional.of(folders)
        .filter(any -> isClosed && folders.stream().allMatch(Location::isOnLocalDisk));
  }

  /** A stream with state may have a batch without new rows. */
  private static boolean restsWithItsInputs(Entity entity) {
    return switch (entity.kind()) {
      case SINK -> false;
      case FILES -> !entity.isTopic();
      case VIEW, RECOMPUTED -> entity.loading().repeatable();
      case STREAMED -> entity.queries().stream().noneMatch(Query::keepsState);
      case WRITTEN_BY_OTHERS -> true;
    };
  }

  private static boolean isRepeatable(Assertion assertion) {
    Tokens sql = SqlScanner.tokens(assertion.query().text());
    Set<String> external =
        sql.code().stream()
            .filter(Token::isName)
            .map(Token::key)
            .filter(name -> !TypeTable.functions().contains(name) && !TypeTable.isKeyword(name))
            .collect(toSet());
    return Volatility.firstIn(sql, external, true).isEmpty();
  }
}
