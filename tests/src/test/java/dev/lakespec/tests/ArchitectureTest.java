package dev.lakespec.tests;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.lakespec.compiler.internal.semantics.environment.Environment;
import dev.lakespec.program.Unstable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
  private static final JavaClasses MAIN =
      new ClassFileImporter()
          .withImportOption(
              location ->
                  !location.contains("test-classes")
                      && !location.contains("/dev/lakespec/bench/")
                      && !location.contains("-tests.jar"))
          .importPackages("dev.lakespec");

  @Test
  void antlrStaysInTheParser() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "dev.lakespec.grammar", "..internal.front.parse", "..internal.front.format")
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
            "..compiler.internal.semantics.catalyst",
            "..compiler.internal.semantics.references",
            "..compiler.internal.semantics.typing",
            "..compiler.internal.semantics.lineage",
            "..compiler.internal.importing.scripts",
            "..runtime.internal.engine.spark..",
            "dev.lakespec.runtime.job",
            "dev.lakespec.runner")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.spark..", "org.apache.hadoop..", "scala..", "io.delta..")
        .check(MAIN);
  }

  @Test
  void deltasInternalsStayInTheClassesThatWrapThem() {
    noClasses()
        .that()
        .doNotHaveSimpleName("DeltaLogs")
        .and()
        .doNotHaveSimpleName("DeltaAppender")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.delta.kernel..")
        .check(MAIN);
    noClasses()
        .that()
        .doNotHaveSimpleName("DeltaInternals")
        .and()
        .doNotHaveSimpleName("DeltaVersions")
        .and()
        .doNotHaveSimpleName("LeasedLogStore")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.spark.sql.delta..")
        .check(MAIN);
  }

  @Test
  void theCompilerHasNoSessionAndTouchesOnlySpecsGeneratedFilesAndItsCache() {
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
        .haveNameNotMatching(".*\\.(ProjectFiles.*|GeneratedFolder|CacheFile|Build)")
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
      if (next.getPackageName().matches("dev\\.lakespec\\.run.*") && reached.add(next)) {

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

  @ParameterizedTest
  @ValueSource(strings = {"compiler", "runtime"})
  void noModuleUsesAnothersInternals(String module) {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.lakespec." + module + "..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.lakespec." + module + ".internal..")
        .check(MAIN);
  }

  @Test
  void ofTheRuntimeOnlyThePackageOfLakeUsesTheCompiler() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.lakespec.runtime.*..", "dev.lakespec.runner..", "dev.lakespec.program..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.lakespec.compiler..")
        .check(MAIN);
  }

  @Test
  void onlyTheTargetPackageKnowsWhichTargetAnEnvironmentHas() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..internal.target..")
        .should()
        .callMethod(Environment.class, "target")
        .orShould()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "..internal.target.spark", "..internal.target.databricks", "..internal.target.pipeline")
        .check(MAIN);
  }

  @Test
  void aPublicTypeIsEitherInTheManualOrUnstable() throws IOException {
    String manual = Files.readString(Path.of("../docs/java.md"));
    assertThat(MAIN)
        .filteredOn(
            type ->
                type.getPackageName()
                        .matches("dev\\.lakespec\\.(program|compiler|runtime)(?!\\.internal).*")
                    && type.isTopLevelClass()
                    && type.getModifiers().contains(JavaModifier.PUBLIC))
        .allSatisfy(
            type ->
                assertThat(
                        type.isAnnotatedWith(Unstable.class)
                            || type.getPackage().isAnnotatedWith(Unstable.class)
                            || type.isEquivalentTo(Unstable.class))
                    .as(type.getName())
                    .isNotEqualTo(manual.contains("`" + type.getName() + "`")));
  }
}
