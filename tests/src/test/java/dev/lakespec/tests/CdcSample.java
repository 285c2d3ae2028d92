package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.function.UnaryOperator;

/** The rows that {@code samples/cdc} must have, whichever engine has loaded it. */
final class CdcSample {
  private CdcSample() {}

  static void deliverLaterEvents(TestProject project) throws IOException {
    project.write("data/2.json", Files.readString(project.folder.resolve("later/2.json")));
  }

  /** {@code source} gives what a query reads an entity by. */
  static void assertFirstRows(TestProject project, UnaryOperator<String> source) {
    assertThat(emails(project, source))
        .containsExactlyInAnyOrder("1,c1@example.com", "2,c2@example.org", "3,c3@example.net");
    assertThat(history(project, source))
        .containsExactlyInAnyOrder(
            "1,free,2025-01-05,2025-03-01",
            "1,team,2025-03-01,",
            "2,free,2025-01-06,",
            "3,team,2025-01-07,");
  }

  static void assertLaterRows(TestProject project, UnaryOperator<String> source) {
    assertThat(emails(project, source))
        .containsExactlyInAnyOrder("1,c1@example.com", "3,c3@example.com");
    assertThat(history(project, source))
        .containsExactlyInAnyOrder(
            "1,free,2025-01-05,2025-02-14",
            "1,trial,2025-02-14,2025-03-01",
            "1,team,2025-03-01,",
            "2,free,2025-01-06,2025-03-10",
            "3,team,2025-01-07,");
    assertThat(project.rows("SELECT count(*) FROM " + source.apply("bronze.customer_events")))
        .containsExactly("8");
  }

  private static List<String> emails(TestProject project, UnaryOperator<String> source) {
    return project.rows("SELECT * FROM " + source.apply("gold.mailing_list"));
  }

  private static List<String> history(TestProject project, UnaryOperator<String> source) {
    return project.rows(
        "SELECT id, plan, date(__START_AT), date(__END_AT) FROM "
            + source.apply("silver.plan_history"));
  }
}
