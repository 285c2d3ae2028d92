package dev.lakespec.program.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanScriptTest {
  private static final ObjectName TABLE = ObjectName.parse("r.t");

  @Test
  void everyOperationIsReadBackAsItWasWritten() {
    List<Operation> operations =
        List.of(
            new Operation.Sql("SELECT ';'"),
            new Operation.Probe(TABLE, "SELECT 1", "it's wrong?"),
            new Operation.Rewrite(
                TABLE,
                List.of("CREATE TABLE a", "ALTER TABLE a"),
                "SELECT 2",
                List.of("REPLACE TABLE b"),
                "DROP TABLE a"),
            new Operation.Relocate(
                TABLE,
                ObjectName.parse("s.u"),
                Quote.PROJECT_FOLDER + "/it's",
                true,
                List.of("SELECT 3", "SELECT 4")),
            new Operation.Relocate(TABLE, TABLE, null, false, List.of("SELECT 5", "SELECT 6")),
            new Operation.Manage(TABLE, "SELECT 7"),
            new Operation.MoveCheckpoint("/a\nb", "/${c}", "SELECT 8"));
    assertThat(PlanScript.read(SqlFormat.script(OperationText.write(operations))).operations())
        .isEqualTo(operations);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "vanish 'r.t'|is not understood",
        "manage|is not understood",
        "rewrite 'r.t'|stops in the middle",
        "plan, format '2'|the format `2`"
      })
  void aLineThatCannotBeObeyedFailsTheWholeScript(String line, String message) {
    assertThatThrownBy(() -> PlanScript.read("-- lakespec: " + line + "\nDROP TABLE r.t;"))
        .hasMessageContaining(message);
  }
}
