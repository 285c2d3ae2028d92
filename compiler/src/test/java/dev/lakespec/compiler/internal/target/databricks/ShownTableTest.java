package dev.lakespec.compiler.internal.target.databricks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakespec.program.catalog.Table;
import dev.lakespec.program.types.Column;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * The statements have the clauses, in the order, of outputs that users of Databricks have
 * published. No workspace gave these.
 */
class ShownTableTest {
  @Test
  void masksFiltersAndCollationsDoNotHideATable() {
    Table table =
        ShownTable.parse(
            """
            CREATE TABLE main.hr.people (
              id BIGINT NOT NULL,
              ssn STRING COLLATE UTF8_BINARY MASK `main`.`hr`.`hide`,
              dept STRING COLLATE UTF8_LCASE,
              CONSTRAINT `people_pk` PRIMARY KEY (`id`))
            USING delta
            WITH ROW FILTER `main`.`hr`.`own_dept` ON (dept)
            CLUSTER BY AUTO
            COLLATION 'UTF8_BINARY'
            TBLPROPERTIES ('delta.minReaderVersion' = '3', 'lakespec.lake' = 'l')""");
    assertThat(table.columns())
        .extracting(Column::sql)
        .containsExactly("id BIGINT NOT NULL", "ssn STRING", "dept STRING COLLATE UTF8_LCASE");
    assertThat(table.properties())
        .isEqualTo(Map.of("delta.minReaderVersion", "3", "lakespec.lake", "l"));
    assertThat(String.join("\n", table.remarks().table()))
        .contains("the mask of `ssn`", "the row filter", "CONSTRAINT people_pk PRIMARY KEY (id)");
  }

  @Test
  void theColumnsThatDatabricksChoseAreNotTheClustering() {
    Table table =
        ShownTable.parse(
            """
     CREATE TABLE main.r.t (
       id INT,
       due DATE MASK `main`.`r`.`hide` USING COLUMNS(id))
     USING delta
     CLUSTER BY (id)
     DEFAULT COLLATION UTF8_BINARY
     TBLPROPERTIES (
       'clusterByAuto' = 'true',
       'delta.feature.deletionVectors' = 'supported')""");
    assertThat(table.clusterBy()).isEqualTo(Table.AUTO);
    assertThat(table.properties()).doesNotContainKey("clusterByAuto");
  }

  @Test
  void aClauseThatIsNotKnownIsAFailure() {
    assertThatThrownBy(() -> ShownTable.parse("CREATE TABLE c.s.t (a INT) USING delta NEW CLAUSE"))
        .hasMessageContaining("its definition is not understood");
  }

  /** The statement is written as Databricks' documentation shows it. No workspace gave it. */
  @Test
  void aTableIsReadFromItsCreateStatement() {
    Table table =
        ShownTable.parse(
            """
        CREATE TABLE main.r.t (
          id BIGINT NOT NULL GENERATED ALWAYS AS IDENTITY (START WITH 1 INCREMENT BY 1),
          name STRING COMMENT 'In full',
          CONSTRAINT `t_pk` PRIMARY KEY (`id`))
        USING delta
        CLUSTER BY (id)
        TBLPROPERTIES ('delta.constraints.named' = 'name <> \\'\\'', 'lakespec.lake' = 'l')""");
    assertThat(table.columns())
        .extracting(Column::sql)
        .containsExactly(
            "id BIGINT NOT NULL GENERATED ALWAYS AS IDENTITY", "name STRING COMMENT 'In full'");
    assertThat(table.checks()).isEqualTo(Map.of("named", "name <> ''"));
    assertThat(table.properties()).isEqualTo(Map.of("lakespec.lake", "l"));
  }
}
