package dev.lakespec.compiler.internal.semantics.typing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.compiler.internal.semantics.plain.PlainTypes;
import dev.lakespec.compiler.internal.semantics.plain.TypeTable;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.text.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.TableFunctionRegistry;
import org.apache.spark.sql.catalyst.util.SQLKeywordUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The type table holds what Catalyst says. With {@code -Dgolden.update=true}, this test writes the
 * table anew.
 */
class TypeTableTest {
  private static final Path TABLE =
      Path.of(
          "src/main/resources/dev/lakespec/compiler/internal/semantics/plain", TypeTable.RESOURCE);

  static List<TypeQuestion> questions() {
    return Resources.lines(TypeTableTest.class, "questions.txt").stream()
        .flatMap(TypeTableTest::questionsIn)
        .toList();
  }

  /** A third field lists the words to put in place of {@code NAME}. */
  private static Stream<TypeQuestion> questionsIn(String line) {
    String[] fields = line.split("\t", -1);
    return fields.length == 2
        ? Stream.of(new TypeQuestion(line))
        : Stream.of(fields[2].split(" ", -1))
            .map(
                name ->
                    new TypeQuestion(
                        fields[0].replace("NAME", name) + "\t" + fields[1].replace("NAME", name)));
  }

  @BeforeAll
  static void updateIfAsked() throws IOException {
    if (!Boolean.getBoolean("golden.update")) {
      return;
    }
    Map<String, List<String>> signatures = new LinkedHashMap<>();
    for (TypeQuestion question : questions()) {
      for (List<Object> signature : question.signatures()) {
        question
            .answer(signature)
            .ifPresent(
                answer ->
                    signatures
                        .computeIfAbsent(
                            question.form() + TypeTable.SEPARATOR + answer,
                            any -> new ArrayList<>())
                        .add(TypeQuestion.textOf(signature)));
      }
    }
    List<String> lines = new ArrayList<>(head());
    signatures.forEach(
        (answer, all) -> lines.add(answer + TypeTable.SEPARATOR + String.join(" ", all)));
    Files.write(TABLE, lines);
  }

  private static List<String> head() {
    return List.of(
        "# Written by TypeTableTest from the answers of Spark "
            + org.apache.spark.SparkBuildInfo.spark_version()
            + ". Do not edit it.",
        "# The fields are the form, its kind, the result's type, how each argument reaches the result, and the signatures.",
        words("@keywords", Catalyst.list(SQLKeywordUtils.keywords()).stream().map(Name::key)),
        words(
            "@functions",
            Stream.concat(
                    Catalyst.list(FunctionRegistry.builtin().listFunction()).stream(),
                    Catalyst.list(TableFunctionRegistry.builtin().listFunction()).stream())
                .map(FunctionIdentifier::funcName)));
  }

  private static String words(String field, Stream<String> words) {
    return words.distinct().sorted().collect(joining(" ", field + TypeTable.SEPARATOR, ""));
  }

  @Test
  void theTableIsOfThisSparkAndHasItsKeywordsAndFunctions() throws IOException {
    assertThat(Files.readAllLines(TABLE)).startsWith(head().toArray(String[]::new));
  }

  @Test
  void everyQuestionHasAnswersAndASampleOfThemIsCatalysts() throws IOException {
    Map<String, String> stored = new HashMap<>();
    for (String line : Lists.from(Files.readAllLines(TABLE), head().size())) {
      List<String> fields = List.of(line.split(TypeTable.SEPARATOR, -1));
      for (String signature : fields.get(4).split(" ", -1)) {
        stored.put(
            fields.get(0) + signature, String.join(TypeTable.SEPARATOR, fields.subList(1, 4)));
      }
    }
    Random random = new Random(1);
    for (TypeQuestion question : questions()) {
      List<List<Object>> signatures = question.signatures();
      assertThat(signatures)
          .as(question.form())
          .anyMatch(each -> stored.containsKey(question.form() + TypeQuestion.textOf(each)));
      List<Object> signature = signatures.get(random.nextInt(signatures.size()));
      String call = question.form() + TypeQuestion.textOf(signature);
      assertThat(stored.get(call)).as(call).isEqualTo(question.answer(signature).orElse(null));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "boolean",
        "TINYINT",
        "Integer",
        "long",
        "REAL",
        "TIMESTAMP_NTZ",
        "VARIANT",
        "DECIMAL(12, 2)",
        "decimal(38)",
        "VARCHAR(20)",
        "CHAR(3)"
      })
  void usualTypesAreKnownWithoutSparksParser(String text) {
    assertThat(PlainTypes.parse(text))
        .isPresent()
        .isEqualTo(SparkTypes.parse(text, SqlScanner.tokens(text).span(), new Report()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TEXT",
        "DECIMAL(39, 2)",
        "DECIMAL(2, 3)",
        "VARCHAR(2, 1)",
        "VARCHAR",
        "STRING COLLATE UNICODE"
      })
  void otherTypesAreLeftToSpark(String text) {
    assertThat(PlainTypes.parse(text)).isEmpty();
  }
}
