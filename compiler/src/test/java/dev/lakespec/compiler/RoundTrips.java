package dev.lakespec.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.program.load.Definition;
import dev.lakespec.program.load.Job;
import dev.lakespec.program.load.Records;
import dev.lakespec.program.plan.Operation;
import dev.lakespec.program.plan.Plan;
import dev.lakespec.program.plan.PlanScript;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.stored.JobReader;
import dev.lakespec.program.stored.StoredJob;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What is reviewed is what runs: reading a generated file back gives the values that were written
 * to it.
 */
final class RoundTrips {
  private RoundTrips() {}

  static void assertFilesGiveTheJob(Deployment deployment) {
    Map<String, String> files = deployment.files();
    StoredJob read = JobReader.read("generated", files::get);
    Job job = deployment.generatedJob();
    assertThat(read.job())
        .usingRecursiveComparison()
        .withEqualsForType(RoundTrips::sameSql, String.class)
        .withEqualsForType(Records::equals, Records.class)
        .isEqualTo(job);
    // `run` executes the same loads and checks, from memory.
    assertThat(deployment.job(Set.of()).flows()).isEqualTo(job.flows());
    assertThat(deployment.job(Set.of()).assertions()).isEqualTo(job.assertions());
    assertThat(read.definitions())
        .filteredOn(each -> each.kind() == Definition.Kind.TABLE)
        .isEqualTo(deployment.catalog().tables().stream().map(Definition::of).toList());
  }

  static void assertScriptGives(Plan plan, String script) {
    List<Operation> operations = new ArrayList<>();
    plan.steps().forEach(step -> operations.addAll(step.probeOperations()));
    plan.steps().forEach(step -> operations.addAll(step.operations()));
    PlanScript read = PlanScript.read(script);
    assertThat(read.operations())
        .usingRecursiveComparison()
        .withEqualsForType(RoundTrips::sameSql, String.class)
        .isEqualTo(operations);
    assertThat(read.needs()).isEqualTo(plan.needs());
  }

  /**
   * A file has comments above its statements, and puts a statement's last comment after the
   * semicolon.
   */
  private static boolean sameSql(String one, String other) {
    return one.equals(other) || (!one.isBlank() && codeOf(one).equals(codeOf(other)));
  }

  private static String codeOf(String sql) {
    Tokens tokens = SqlScanner.tokens(sql);
    return tokens.code().isEmpty()
        ? sql
        : tokens.slice(tokens.next(-1), tokens.previous(tokens.size()) + 1).text();
  }
}
