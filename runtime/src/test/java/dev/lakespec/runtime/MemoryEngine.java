package dev.lakespec.runtime;

import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.files.FileCopy;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.lake.LakeAddress;
import dev.lakespec.program.load.BoundQuery;
import dev.lakespec.program.load.Flow;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.result.Rows;
import dev.lakespec.program.text.Json;
import dev.lakespec.runtime.engine.Batch;
import dev.lakespec.runtime.engine.Engine;
import dev.lakespec.runtime.engine.Erasing;
import dev.lakespec.runtime.engine.LiveCatalog;
import dev.lakespec.runtime.engine.Migrator;
import dev.lakespec.runtime.engine.Notices;
import dev.lakespec.runtime.engine.Sources;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * An engine that executes nothing. It has the catalog that a test gives it, and lists what it was
 * asked to do.
 */
final class MemoryEngine implements Engine, LiveCatalog, Sources {
  Catalog objects = Catalog.EMPTY;

  /** The statements, and a line for each load, in order. */
  final List<String> log = Collections.synchronizedList(new ArrayList<>());

  /** Work whose line contains one of these fails. */
  final Set<String> failing = new HashSet<>();

  /** The one value of each query that contains a key. */
  final Map<String, Object> answers = new HashMap<>();

  /** False for an engine that is only sent SQL. */
  boolean hasSession = true;

  int atOnce = 1;

  /** Hears of each piece of work before it is done. */
  Consumer<String> before = work -> {};

  @Override
  public int entitiesAtOnce() {
    return atOnce;
  }

  List<String> loads() {
    return log.stream()
        .filter(line -> line.startsWith("load "))
        .map(line -> line.substring("load ".length()))
        .toList();
  }

  private void note(String work) {
    before.accept(work);
    if (failing.stream().anyMatch(work::contains)) {
      throw new LakeFailure("it broke", null);
    }
    log.add(work);
  }

  @Override
  public Rows execute(String sql) {
    note(sql);
    return answers.entrySet().stream()
        .filter(each -> sql.contains(each.getKey()))
        .findFirst()
        .map(each -> new Rows(List.of("value"), List.of(List.of(Json.tree(each.getValue())))))
        .orElse(Rows.NONE);
  }

  @Override
  public void stream(String sql, Sink sink) {
    Rows rows = execute(sql);
    sink.columns(rows.columns());
    rows.values().forEach(sink::row);
  }

  @Override
  public void loadWhole(Flow flow, Consumer<Batch> batch, Notices notices) {
    note("load " + flow.entity());
  }

  @Override
  public long loadStream(Flow flow, boolean fromStart, Consumer<Batch> eachBatch, Notices notices) {
    note("load " + flow.entity() + (fromStart ? " from the start" : ""));
    return 0;
  }

  @Override
  public Rows query(BoundQuery query, Notices notices) {
    return execute(query.sql());
  }

  @Override
  public Runnable open(List<FileSource> files, Notices notices) {
    throw new UnsupportedOperationException();
  }

  @Override
  public int copy(FileCopy copy, Notices notices) {
    note("copy " + copy.source());
    return 0;
  }

  @Override
  public Map<String, String> propertiesOf(ObjectName table) {
    return objects.tables().stream()
        .filter(each -> each.name().equals(table))
        .findFirst()
        .map(Table::properties)
        .orElse(Map.of());
  }

  @Override
  public Catalog read(Catalog wanted, LakeAddress address) {
    return objects;
  }

  @Override
  public List<Table> readSchema(ObjectName schema, Consumer<String> skipped) {
    return objects.tables().stream().filter(table -> table.name().parent().equals(schema)).toList();
  }

  @Override
  public boolean isSameLocation(String one, String other) {
    return one.equals(other);
  }

  @Override
  public boolean hasUnreadRows(Table reader, Table source) {
    return false;
  }

  @Override
  public Optional<String> sizeOf(Table table) {
    return Optional.empty();
  }

  @Override
  public LiveCatalog catalog() {
    return this;
  }

  @Override
  public Optional<Sources> sources() {
    return hasSession ? Optional.of(this) : Optional.empty();
  }

  @Override
  public Optional<Migrator> migrator() {
    return Optional.empty();
  }

  @Override
  public Optional<Erasing> erasing(List<String> values) {
    return Optional.empty();
  }

  @Override
  public void close() {
    log.add("close");
  }

  @Override
  public void loadChanges(Flow flow, boolean fromStart, Consumer<Batch> batch, Notices notices) {
    loadWhole(flow, batch, notices);
  }

  @Override
  public void requireRefreshable(Flow flow) {}

  @Override
  public void holdBack(Flow sink, String query) {
    throw new UnsupportedOperationException();
  }
}
