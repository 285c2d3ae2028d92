package dev.lakespec.program.types;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypesTest {
  @ParameterizedTest
  @CsvSource({
    "INT, INT",
    "VARCHAR(3), VARCHAR",
    "CHAR(1), CHAR",
    "STRING COLLATE UTF8_LCASE, COLLATED_TEXT",
    "TIMESTAMP_NTZ, TIMESTAMP_NTZ",
    "INTERVAL YEAR TO MONTH, YEAR_MONTH_INTERVAL",
    "INTERVAL HOUR, DAY_TIME_INTERVAL",
    "TIME(6), TIME",
    "GEOMETRY(0), OTHER"
  })
  void aSpellingHasAKindAndIsKept(String sql, TypeKind kind) {
    assertThat(Types.scalar(sql).kind()).isEqualTo(kind);
    assertThat(Types.scalar(sql).sql()).isEqualTo(sql);
  }

  @Test
  void theDefaultCollationIsNoCollation() {
    assertThat(Types.scalar("STRING COLLATE UTF8_BINARY")).isEqualTo(Types.STRING);
  }
}
