package dev.lakespec.samples;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses MAIN =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("test-classes"))
          .importPackages("dev.lakespec");

  @Test
  void antlrStaysInTheParser() {
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.lakespec.grammar", "..internal.parse")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.antlr..", "dev.lakespec.grammar")
        .check(MAIN);
  }

  @Test
  void sparkAndScalaStayInAnalysisAndTheSparkEngine() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "..compiler.internal.analysis..", "..runtime.internal.spark..", "dev.lakespec.runner")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.spark..", "org.apache.hadoop..", "scala..", "io.delta..")
        .check(MAIN);
  }

  @Test
  void deltasInternalsStayInOneClass() {
    noClasses()
        .that()
        .doNotHaveSimpleName("DeltaLogs")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.delta.kernel..")
        .check(MAIN);
    noClasses()
        .that()
        .doNotHaveSimpleName("DeltaInternals")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.spark.sql.delta..")
        .check(MAIN);
  }

  @Test
  void theCompilerHasNoSessionAndOnlyReadsSpecs() {
    noClasses()
        .that()
        .resideInAPackage("..compiler..")
        .should()
        .dependOnClassesThat()
        .haveSimpleName("SparkSession")
        .check(MAIN);
    noClasses()
        .that()
        .resideInAPackage("..compiler..")
        .and()
        .haveNameNotMatching(".*ProjectFiles.*")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Files.class)
        .check(MAIN);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.lakespec.(**)").should().beFreeOfCycles().check(MAIN);
  }

  /** Databricks has Spark's public API, and other internals. */
  @Test
  void theRunnerKeepsToSparksPublicApi() {
    Set<JavaClass> reached = new HashSet<>();
    Deque<JavaClass> open = new ArrayDeque<>(List.of(MAIN.get("dev.lakespec.runner.Main")));
    while (!open.isEmpty()) {
      JavaClass next = open.pop();
      if (next.getPackageName().matches("dev\\.lakespec\\.run.*")
          && !next.getSimpleName().equals("Engine")
          && reached.add(next)) {
        next.getDirectDependenciesFromSelf()
            .forEach(dependency -> open.add(dependency.getTargetClass().getBaseComponentType()));
      }
    }
    assertThat(reached).extracting(JavaClass::getSimpleName).contains("Checkpoint", "CsvRows");
    assertThat(
            reached.stream()
                .flatMap(each -> each.getDirectDependenciesFromSelf().stream())
                .map(dependency -> dependency.getTargetClass().getName()))
        .noneMatch(
            name ->
                name.matches(
                    "io\\.delta\\..*|org\\.apache\\.spark\\.sql\\.(catalyst|execution|internal|classic|hive|delta)\\..*"));
  }
}
