package dev.lakespec.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.program.plan.Refusal;
import dev.lakespec.program.plan.Review;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an offline plan says of an edit. */
class OfflineReviewTest {
  private static Review review(String before, String after) {
    return Specs.deployed(after).reviewFrom(Specs.deployed(before));
  }

  @ParameterizedTest
  @ValueSource(strings = {"spark", "databricks", "dlt"})
  void noTargetLetsATableBecomeGeneralWithItsSensitiveRows(String target) {
    String spec =
        """
   LAKE l; ENVIRONMENT e (target = '%s', root = 's3://b/lake');
   LAYER s PATH '{confidentiality}/{entity}';
   ENTITY s.p (id INT, email STRING SENSITIVE) CONFIDENTIALITY sensitive;
   ENTITY s.e CONFIDENTIALITY %s AS SELECT id, %s AS contact FROM STREAM s.p;
   """;
    String before = spec.formatted(target, "sensitive", "email");
    assertThat(review(before, spec.formatted(target, "general", "'hidden'")).plan().refusals())
        .extracting(Refusal::message)
        .containsExactly(
            "it is general, and its stored rows would keep sensitive values in `contact`");
    assertThat(review(before, before).plan().steps()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "to_json(struct(id AS Foo))|to_json(struct(id AS foo))|1",
        "parse_json(c):a.Foo::string|parse_json(c):a.foo::string|1",
        "UPPER(C)::STRING|upper(c)::string|0"
      })
  void letterCaseCountsOnlyWhereItReachesAValue(String from, String to, int changes) {
    String spec = "LAYER s; ENTITY s.p (id INT, c STRING); ENTITY s.t AS SELECT %s AS v FROM s.p;";
    assertThat(review(spec.formatted(from), spec.formatted(to)).ruleChanges()).hasSize(changes);
  }
}
