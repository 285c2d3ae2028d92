package dev.lakespec.compiler.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConditionsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "a IS NOT NULL",
        "a > 1 IS TRUE",
        "a IS NULL OR (b IS NOT NULL AND f(c OR d) IS NULL)",
        "NOT a IS NULL"
      })
  void aTestOfNullIsLeftAsItIs(String condition) {
    assertThat(Conditions.neverNull(condition)).isEqualTo(condition);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a > 1",
        "a IS NULL OR b",
        "b AND a IS NULL",
        "a = NULL",
        "NOT NULL",
        "a BETWEEN 1 AND b IS NULL",
        "IF(b, a IS NULL, NULL)",
        "CASE WHEN a IS NULL OR b IS NULL THEN true END",
        "(a IS NULL) = b"
      })
  void anyOtherConditionCountsNullAsFalse(String condition) {
    assertThat(Conditions.neverNull(condition)).isEqualTo("coalesce(" + condition + ", false)");
  }
}
