package dev.lakespec.runtime.internal.engine.spark.sandbox;

import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.Rows;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.testing.TestCase;
import dev.lakespec.runtime.internal.engine.spark.session.RowValues;
import dev.lakespec.runtime.internal.engine.spark.session.SparkErrors;
import dev.lakespec.runtime.internal.engine.spark.session.SparkStatements;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CurrentDate;
import org.apache.spark.sql.catalyst.expressions.CurrentTimestampLike;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.LocalTimestamp;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.connector.write.RowLevelOperationTable;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** One Spark session, which evaluates statements on the tables of one test at a time. */
final class SandboxSession {
  static final String CATALOG = "lakespec_test";

  private final SparkSession spark;
  private final SparkStatements statements;
  private final SandboxCatalog catalog;
  private @Nullable Instant at;

  SandboxSession(SparkSession spark, String projectFolder) {
    this.spark = spark;
    this.statements = new SparkStatements(spark, projectFolder, false);
    this.catalog = (SandboxCatalog) spark.sessionState().catalogManager().catalog(CATALOG);
  }

  /** Forgets the last test, and makes the empty tables of this one. */
  void begin(TestCase test) {
    at = test.at();
    catalog.clear();
    for (TestCase.Shape shape : test.tables()) {
      catalog.put(
          new ObjectName(
              shape.name().parts().stream()
                  .map(part -> Location.bound(part, statements.projectFolder()))
                  .toList()),
          AnalyzedTable.of(new TestTable(shape)));
    }
  }

  SparkSession spark() {
    return spark;
  }

  SparkStatements statements() {
    return statements;
  }

  TestTable table(ObjectName name) {
    return catalog
        .get(
            new ObjectName(
                name.parts().stream()
                    .map(part -> Location.bound(part, statements.projectFolder()))
                    .toList()))
        .table();
  }

  long nowInMicros() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, at == null ? Instant.now() : at);
  }

  /** Gives each file set the name under which a query reads it. */
  void addFiles(List<FileSource> sets) {
    for (FileSource files : sets) {
      Set<String> unused = new HashSet<>(List.of(FileSource.METADATA, FileSource.RESCUED_DATA));
      files.hidden().forEach(unused::remove);
      catalog.put(
          new ObjectName(List.of(files.view())),
          catalog
              .get(new ObjectName(List.of(files.entity().layer(), files.entity().name())))
              .without(unused));
    }
  }

  /** Makes rows readable under a name. */
  void hold(String view, StructType schema, List<InternalRow> rows) {
    TestTable table =
        new TestTable(
            new TestCase.Shape(new ObjectName(List.of(view)), List.of(), Map.of()), schema);
    table.commit(rows.stream().map(TestTable.Edit::inserting).toList(), nowInMicros());
    catalog.put(table.shape().name(), AnalyzedTable.of(table));
  }

  /**
   * The analyzed statement, with rows in the place of each table that it reads whole. Streams stay.
   */
  LogicalPlan analyze(String sql) {
    LogicalPlan parsed =
        SparkErrors.guard(
            () ->
                spark
                    .sessionState()
                    .sqlParser()
                    .parsePlan(
                        withFeeds(Quote.bindProjectFolder(sql, statements.projectFolder()))));
    LogicalPlan plan =
        spark.sessionState().executePlan(parsed, CommandExecutionMode.SKIP()).analyzed();
    return replace(
        at == null ? plan : plan.transformAllExpressionsWithSubqueries(total(this::stopClock)),
        node -> node instanceof DataSourceV2Relation relation ? rowsOf(relation) : node);
  }

  private Expression stopClock(Expression expression) {
    return expression instanceof CurrentTimestampLike
            || expression instanceof CurrentDate
            || expression instanceof LocalTimestamp
        ? new Cast(
            new Literal(nowInMicros(), DataTypes.TimestampType),
            expression.dataType(),
            scala.Option.apply(spark.sessionState().conf().sessionLocalTimeZone()))
        : expression;
  }

  private static LogicalPlan rowsOf(DataSourceV2Relation relation) {
    AnalyzedTable source = tableOf(relation);
    List<Attribute> columns = List.copyOf(CollectionConverters.asJava(relation.output()));
    return local(
        columns,
        source.table().rows().entrySet().stream()
            .map(
                row ->
                    source.project(
                        row.getValue(), columns, Map.of(AnalyzedTable.ROW_ID, row.getKey())))
            .toList());
  }

  static AnalyzedTable tableOf(DataSourceV2Relation relation) {
    return (AnalyzedTable)
        (relation.table() instanceof RowLevelOperationTable merged
            ? merged.table()
            : relation.table());
  }

  /** A catalog is not told the options of a read, so a change feed is asked for by another name. */
  private static String withFeeds(String sql) {
    Tokens tokens = SqlScanner.tokens(sql);
    List<Token> renamed = new ArrayList<>(tokens.all());
    for (int at = 0; at < tokens.size(); at++) {
      int first = tokens.is(tokens.next(at), "(") ? tokens.next(tokens.next(at)) : tokens.next(at);
      if (tokens.is(at, "stream") && tokens.isName(first)) {
        int after = tokens.next(tokens.endOfDottedName(first));
        int with = tokens.is(after, ")") ? tokens.next(after) : after;
        if (tokens.is(with, "with")
            && tokens.is(tokens.next(with), "(")
            && tokens
                .slice(with, tokens.closing(tokens.next(with)))
                .text()
                .matches("(?is).*readChangeFeed\\W*true.*")) {
          renamed.set(
              first,
              tokens.get(first).withText(SandboxCatalog.FEED + "." + tokens.get(first).text()));
        }
      }
    }
    return new Tokens(renamed).text();
  }

  Dataset<Row> frame(LogicalPlan plan) {
    plan.setAnalyzed();
    return org.apache.spark.sql.classic.Dataset.ofRows(spark, plan);
  }

  static List<InternalRow> collect(Dataset<Row> rows) {
    return collect(rows.queryExecution().executedPlan());
  }

  private static List<InternalRow> collect(SparkPlan plan) {
    // A task cannot create an operator's metrics, and only Spark's own listeners would do so
    // beforehand.
    plan.map(SparkPlan::metrics);
    return Arrays.stream(plan.executeCollect()).map(InternalRow::copy).toList();
  }

  /**
   * Converts the rows itself, since {@code collectAsList} would plan an encoder and tell Spark's
   * listeners.
   */
  Rows query(String sql) {
    LogicalPlan plan = analyze(sql);
    scala.Function1<Object, Object> converter =
        CatalystTypeConverters.createToScalaConverter(plan.schema());
    return new Rows(
        List.of(plan.schema().fieldNames()),
        collect(plan).stream().map(row -> RowValues.of((Row) converter.apply(row))).toList());
  }

  /**
   * Rows that the optimizer has already worked out need no job. Otherwise each table is declared to
   * be one partition, so that no aggregate, window or join shuffles.
   */
  List<InternalRow> collect(LogicalPlan plan) {
    plan.setAnalyzed();
    LogicalPlan optimized =
        spark.sessionState().executePlan(plan, CommandExecutionMode.SKIP()).optimizedPlan();
    return optimized instanceof LocalRelation known
        ? CollectionConverters.asJava(known.data())
        : collect(
            QueryExecution.prepareExecutedPlan(
                spark,
                replace(
                    optimized,
                    node ->
                        node instanceof LocalRelation ? new Repartition(1, false, node) : node)));
  }

  static LogicalPlan local(List<Attribute> columns, List<InternalRow> rows) {
    return new LocalRelation(seq(columns), seq(rows), false, scala.Option.empty());
  }

  /** Changes each node of a plan and of its subqueries, from the leaves up. */
  static LogicalPlan replace(LogicalPlan plan, UnaryOperator<LogicalPlan> change) {
    return plan.transformUpWithSubqueries(total(change));
  }

  private static <T> scala.PartialFunction<T, T> total(UnaryOperator<T> change) {
    return scala.PartialFunction.fromFunction(change::apply);
  }

  static <T> scala.collection.immutable.Seq<T> seq(List<T> list) {
    return CollectionConverters.asScala(list).toList();
  }
}
