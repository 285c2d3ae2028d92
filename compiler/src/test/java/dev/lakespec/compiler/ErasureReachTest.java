package dev.lakespec.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.program.catalog.Catalog;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.upkeep.Erasure;
import dev.lakespec.program.upkeep.Leftover;
import dev.lakespec.program.upkeep.PartitionAdvice;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which columns a subject marks, and what an erasure says that it cannot clean. */
class ErasureReachTest {
  private static Erasure erasure(String spec) {
    return Specs.deployed("LAYER r;" + spec).erasure("person", Catalog.EMPTY);
  }

  private static List<String> subjectColumns(Erasure erasure) {
    return erasure.targets().stream()
        .flatMap(target -> target.tables().stream())
        .flatMap(
            table ->
                table.subjectPaths().stream()
                    .map(path -> table.table() + "." + String.join(".", path)))
        .toList();
  }

  @Test
  void aMarkSpreadsUpAndDownThroughCastsStructsAndViews() {
    Erasure erasure =
        erasure(
            """
        ENTITY r.events (after STRUCT<id: STRING, plan: STRING>);
        ENTITY r.people (id BIGINT SUBJECT person) AS SELECT CAST(after.id AS BIGINT) AS id FROM STREAM events;
        ENTITY r.sibling AS SELECT after AS payload FROM STREAM events;
        ENTITY r.plans AS SELECT after.plan FROM STREAM events;
        VIEW r.v (who) AS SELECT id FROM people;
        ENTITY r.packed AS SELECT struct(who) AS s, CAST(who AS BOOLEAN) AS known FROM v;
        ENTITY r.total AS SELECT count(*) AS n FROM plans;
        """);
    assertThat(subjectColumns(erasure))
        .containsExactly(
            "r.events.after.id", "r.people.id", "r.sibling.payload.id", "r.packed.s.who");
    assertThat(erasure.leftovers()).isEmpty();
    assertThat(erasure.loadedFirst())
        .extracting(EntityName::name)
        .containsExactlyInAnyOrder("events", "people", "sibling", "plans");
  }

  @Test
  void aColumnThatAlsoHoldsOthersIsListedAndNotErasedFrom() {
    Erasure erasure =
        erasure(
            """
        ENTITY r.people (id INT SUBJECT person);
        ENTITY r.firms (id INT);
        ENTITY r.parties AS SELECT id FROM STREAM people UNION ALL SELECT id FROM STREAM firms;
        """);
    assertThat(subjectColumns(erasure)).containsExactly("r.people.id");
    assertThat(erasure.leftovers()).extracting(Leftover::place).containsExactly("r.parties");
    assertThat(erasure.leftovers().get(0).remedy())
        .contains("from r.firms.id", "would erase other people");
  }

  @Test
  void stateListsOfFilesAndAnotherSubjectsTablesAreListed() {
    Erasure erasure =
        erasure(
            """
        LAYER f FILES;
        ENTITY f.notes (id INT SUBJECT person, note STRING) FORMAT json PARTITIONED BY (id) LOCATION 'notes';
        ENTITY r.people (id INT SUBJECT person, card INT, email STRING SENSITIVE);
        ENTITY r.rides (driver INT SUBJECT driver, phone STRING SENSITIVE, card INT, at TIMESTAMP);
        ENTITY r.trips AS SELECT driver, phone, email FROM STREAM rides JOIN people USING (card);
        ENTITY r.hourly AS SELECT id, count(*) AS n
          FROM STREAM rides WATERMARK at DELAY OF INTERVAL 1 HOUR JOIN people USING (card) GROUP BY id, window(at, '1 hour');
        """);
    assertThat(erasure.leftovers())
        .extracting(Leftover::place)
        .containsExactlyInAnyOrder(
            "the lists of the files that were taken from f.notes",
            "r.trips",
            "the checkpoint of r.hourly");
    assertThat(erasure.leftovers())
        .anyMatch(each -> each.reason().contains("values in email, and"));
  }

  @ParameterizedTest
  @CsvSource({
    "'DECIMAL(9, 0)', 1002.6, true",
    "'DECIMAL(9, 0)', 1002.0, false",
    "'DECIMAL(9, 1)', 1e-2, true",
    "'DECIMAL(9, 0)', x17, false",
    "DATE, 2001-03, true",
    "DATE, 2001-03-01, false"
  })
  void aValueThatWouldBecomeAnothersIsFound(String type, String value, boolean blurred) {
    assertThat(erasure("ENTITY r.t (id " + type + " SUBJECT person)").blurring(value).isPresent())
        .isEqualTo(blurred);
  }

  @Test
  void whatMayHoldThePersonWithoutAMarkIsListed() {
    Erasure erasure =
        erasure(
            """
        EXTERNAL crm.calls (phone STRING SENSITIVE);
        ENTITY r.padded (id STRING, email STRING, at TIMESTAMP, op STRING);
        ENTITY r.people (id STRING SUBJECT person, email STRING SENSITIVE, at TIMESTAMP, op STRING)
          AS SELECT trim(id) AS id, email, at, op FROM STREAM padded;
        ENTITY r.staff (id INT SUBJECT employee, pay INT SENSITIVE);
        ENTITY r.mailing AS SELECT email FROM STREAM people;
        ENTITY r.recomputed AS SELECT email FROM people;
        ENTITY r.joined AS SELECT email, phone FROM people, crm.calls;
        ENTITY r.once AS SELECT a.id FROM STREAM people a JOIN STREAM people b USING (id);
        ENTITY r.by_email MERGE BY (email) SEQUENCE BY (at) DELETE WHEN (op = 'D') AS SELECT * FROM STREAM people;
        """);
    assertThat(erasure.leftovers())
        .extracting(Leftover::place)
        .containsExactlyInAnyOrder(
            "crm.calls",
            "r.padded",
            "r.mailing",
            "r.joined",
            "the checkpoint of r.once",
            "r.by_email_events");
  }

  @Test
  void adviceNamesACoarserColumnOnlyIfItsPartitionsWouldBeLargeEnough() {
    Compilation project =
        Specs.valid("LAYER r; ENTITY r.t (day DATE, shop INT, n INT) PARTITIONED BY (day, shop)");
    PartitionAdvice advice =
        project
            .deployment("local")
            .orElseThrow()
            .maintenance(Set.of(new EntityName("r", "t")))
            .tables()
            .get(0)
            .partitions();
    assertThat(advice.advice(List.of(3650L, 3650L, 2_000_000L, 7_300_000_000L, 365L, 12L, 1L)))
        .contains(
            "3,650 of its 3,650 partitions are under 256 MB, and the median is 2.0 MB; partition by a column with the month of day, for about 608.3 MB each, or replace PARTITIONED BY with `CLUSTER BY (day, shop)`");
    assertThat(advice.advice(List.of(10L, 10L, 2_000L, 20_000L, 5L, 1L, 1L)).orElseThrow())
        .doesNotContain("partition by");
    assertThat(advice.advice(List.of(10L, 1L, 300_000_000L, 3_000_000_000L, 5L, 1L, 1L))).isEmpty();
  }
}
