package dev.lakespec.samples;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Files;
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
        .resideOutsideOfPackages("..compiler.internal.analysis..", "..runtime.internal.spark..")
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
}
