package dev.lakespec.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Example;
import java.nio.charset.Charset;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The examples that {@code explain} prints. */
class ExamplesTest {
  @ParameterizedTest
  @EnumSource(Code.class)
  void theWrongSpecHasTheCodeAloneAndTheMendedOneNone(Code code) {
    Example example = Example.of(code);
    Charset saved =
        example.wrong().contains("windows-1252") ? Charset.forName("windows-1252") : UTF_8;
    assertThat(Specs.check(Map.of("a.lake", example.wrong().getBytes(saved))).diagnostics())
        .extracting(Diagnostic::code)
        .containsOnly(code);
    Specs.valid(example.corrected());
  }
}
