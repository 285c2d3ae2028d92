package dev.lakespec.runtime;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.compiler.internal.semantics.typing.SparkExpression;
import dev.lakespec.program.catalog.DeltaProperty;
import dev.lakespec.program.files.FileOptions;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.delta.AllowedUserProvidedExpressions;
import org.apache.spark.sql.delta.DeltaConfig;
import org.apache.spark.sql.delta.DeltaConfigs;
import org.apache.spark.sql.delta.TableFeature;
import org.apache.spark.sql.execution.datasources.FileIndexOptions;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.junit.jupiter.api.Test;
import scala.jdk.javaapi.CollectionConverters;

/** The compiler does not depend on Delta, so its lists are held to the real ones here. */
class DeltaFactsTest {
  @Test
  void generatedColumnsAllowWhatDeltaAllows() {
    assertThat(SparkExpression.generatable())
        .isEqualTo(
            CollectionConverters.asJava(AllowedUserProvidedExpressions.expressions()).stream()
                .map(Class::getSimpleName)
                .collect(toSet()));
  }

  @Test
  void deltaKnowsEveryPropertyAndTakesItsValues() {
    Map<String, DeltaConfig<?>> real = CollectionConverters.asJava(DeltaConfigs.getAllConfigs());
    for (DeltaProperty property :
        DeltaProperty.all().stream().filter(each -> !each.databricksOnly()).toList()) {
      if (property.key().startsWith(DeltaProperty.FEATURE_PREFIX)) {
        assertThat(
                TableFeature.featureNameToFeature(
                        property.key().substring(DeltaProperty.FEATURE_PREFIX.length()))
                    .get()
                    .name())
            .isEqualTo(property.key().substring(DeltaProperty.FEATURE_PREFIX.length()));
        continue;
      }
      DeltaConfig<?> config = real.get(Name.key(property.key().substring("delta.".length())));
      assertThat(config.key()).isEqualTo(property.key());
      for (String value :
          List.of(
              "true",
              "TRUE",
              "0",
              "1",
              "3",
              "-1",
              "interval 2 weeks",
              "1 day 2 hours",
              "name",
              "v2",
              "Serializable")) {
        if (!property.values().equals("text") && property.refusal(value).isEmpty()) {
          assertThat(config.apply(value)._1()).isEqualTo(property.key());
        }
      }
    }
  }

  @Test
  void sparkKnowsEveryFileOption() {
    Map.of(
            "csv",
            CSVOptions.getAllOptions(),
            "json",
            JSONOptions.getAllOptions(),
            "parquet",
            ParquetOptions.getAllOptions())
        .forEach(
            (format, own) ->
                assertThat(
                        Stream.of(own, FileIndexOptions.getAllOptions())
                            .flatMap(options -> CollectionConverters.asJava(options).stream())
                            .map(Name::key)
                            .toList())
                    .containsAll(
                        FileOptions.namesAndSynonyms(format).stream()
                            .filter(
                                name ->
                                    !FileOptions.OF_FIT.contains(name) && !name.equals("skipRows"))
                            .map(Name::key)
                            .toList()));
  }

  @Test
  void deltasParserTakesEachOfItsKeywordsAsAQuotedName() throws Exception {
    var parser =
        new io.delta.sql.parser.DeltaSqlParser(new org.apache.spark.sql.execution.SparkSqlParser());
    for (String keyword : io.delta.sql.parser.DeltaSqlBaseLexer.ruleNames) {
      assertThat(parser.parsePlan("VACUUM " + Quote.forDelta(List.of("r", keyword))).nodeName())
          .isEqualTo("VacuumTableCommand");
    }
  }
}
