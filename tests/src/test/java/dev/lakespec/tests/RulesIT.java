package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.compiler.Compilation;
import dev.lakespec.compiler.Workspace;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each rule of {@code std.rules}, on Spark. */
class RulesIT {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      is_email(v)           | 'a@example.com', 'a.b+c@mail.example.co.jp' | 'a@b', 'a b@example.com', 'a@@example.com', 'a@example..com', 'a@example.com\\n', ''
      is_uuid(v)            | '123e4567-e89b-12d3-A456-426614174000' | '123e4567e89b12d3a456426614174000', 'g23e4567-e89b-12d3-a456-426614174000'
      is_url(v)             | 'https://example.com', 'HTTP://localhost:80/a?b#c' | 'example.com', 'https://', 'https://a b', 'https://:80'
      is_ipv4(v)            | '0.0.0.0', '192.168.1.255' | '256.1.1.1', '1.1.1', '1.1.1.1.', '01.1.1.1', '1.1.1.1.1', '1111'
      is_ipv6(v)            | '::', '::1', '2001:DB8::8', '1:2:3:4:5:6:7:8', '1:2:3:4:5:6:7::', '::ffff:1.2.3.4' | ':', '1::2::3', '1:2:3:4:5:6:7', '1:2:3:4::5:6:7:8', '12345::', '1.2.3.4', '::1.2.3'
      is_ip_address(v)      | '10.0.0.1', 'fe80::1' | 'localhost'
      is_country_code(v)    | 'JP' | 'jp', 'JPN', 'JP\\n'
      is_currency_code(v)   | 'EUR' | 'eur', 'EU', '€'
      is_not_blank(v)       | 'a', ' a' | '', ' \\t\\n', '\\u3000'
      is_in_range(v, -1, 9) | -1, 9 | -2, 10
      is_positive(v)        | 0.1 | 0, -1
      is_not_negative(v)    | 0 | -0.1
      is_not_in_future(v)   | current_date() | current_date() + 2
      """)
  void aRulePassesGoodValuesAndNull(String call, String good, String bad) throws IOException {
    assertThat(outcomes(call, good + ", NULL")).containsOnly(true);
    assertThat(outcomes(call, bad)).containsOnly(false);
  }

  private static List<Object> outcomes(String call, String values) throws IOException {
    String spec =
        "IMPORT std.rules; LAYER r; VIEW r.v AS SELECT "
            + call
            + " AS passed FROM explode(array("
            + values
            + ")) AS t (v)";
    Compilation project = Workspace.inMemory().put("a.lake", spec).compile();
    String query = project.deployment("local").orElseThrow().catalog().views().get(0).query();
    return SharedSpark.session().sql(query).collectAsList().stream()
        .map(row -> row.get(0))
        .toList();
  }
}
