package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import dev.lakespec.cli.Tools;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.text.Version;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The package that the build has just made, unpacked elsewhere. It runs on the Java of the build,
 * and on the one in {@code LAKESPEC_TEST_JAVA_HOME} too.
 */
@DisabledOnOs(OS.WINDOWS)
@Slow("starts the package on each Java")
class PackageIT {
  private static final String MAIN_FROM_ARCHIVE =
      "dev.lakespec.cli.Main source: shared objects file";

  @TempDir Path folder;
  private Path javaHome;

  static Stream<Path> javaHomes() {
    String other = System.getenv("LAKESPEC_TEST_JAVA_HOME");
    return Stream.concat(Stream.of(System.getProperty("java.home")), Stream.ofNullable(other))
        .map(Path::of)
        .distinct();
  }

  /**
   * {@link LauncherIT} loads a lake on the Java of the build, so this takes the other one if there
   * is one.
   */
  @Test
  void itStartsAProjectThroughALinkAndTheJavaExampleLoadsIt() throws Exception {
    javaHome = Lists.last(javaHomes().toList());
    Path home = unpack("lakespec", "読み取り 専用");
    run("chmod", "-R", "a-w", home.toString());
    String contents = run("find", home.toString());
    String lakespec =
        Files.createSymbolicLink(
                folder.resolve("lakespec"), folder.relativize(home.resolve("bin/lakespec")))
            .toString();
    try {
      assertThat(run("env", "LAKESPEC_CACHE=off", lakespec, "--version"))
          .isEqualTo("lakespec " + Version.NUMBER + "\n");
      run("env", "LAKESPEC_CACHE=off", lakespec, "init", "私の lake");
      assertThat(run("env", "LAKESPEC_CACHE=off", lakespec, "compile", "-p", "私の lake"))
          .contains("files written");
      assertThat(
              run(
                  "bash",
                  "-c",
                  ". \"$0\"; COMP_LINE='lakespec ma' COMP_WORDS=(lakespec ma) COMP_CWORD=1; _complete_lakespec; echo \"${COMPREPLY[@]}\"",
                  home.resolve("share/completion/lakespec.bash").toString()))
          .isEqualTo("maintain\n");

      Files.writeString(
          folder.resolve("LoadLake.java"),
          Files.readString(Path.of("../docs/java.md"))
              .replaceFirst("(?s).*?```java\n(.*?)```.*", "$1"));
      assertThat(
              run(
                  javaHome.resolve("bin/java").toString(),
                  "-XX:TieredStopAtLevel=1",
                  "-XX:+UseSerialGC",
                  "-Xms1g",
                  "@" + home.resolve("lib/jvm.options"),
                  "-cp",
                  home + "/lib/*",
                  "LoadLake.java",
                  "私の lake"))
          .contains("silver.orders: 3 rows", "gold.daily_sales: 2 rows");
      assertThat(run("find", home.toString()))
          .isEqualTo(contents)
          .contains("bin/lakespec.cmd", "share/lakespec-runner.jar");
    } finally {
      run("chmod", "-R", "u+w", home.toString());
    }
  }

  @Test
  void theOfflinePackageIsSmallAndCompilesAsTheFullOneDoes() throws Exception {
    javaHome = Path.of(System.getProperty("java.home"));
    assertThat(Files.size(packageNamed("lakespec-offline")))
        .isLessThan(Files.size(packageNamed("lakespec")) / 3);
    String lakespec = unpack("lakespec-offline", "home").resolve("bin/lakespec").toString();
    run(lakespec, "init", "私の lake");
    assertThat(classesOfACompile(lakespec)).contains(MAIN_FROM_ARCHIVE);
    for (String sample : List.of("warehouse", "privacy", "clicks")) {
      org.apache.commons.io.FileUtils.copyDirectory(
          TestProject.SAMPLES.resolve(sample).toFile(),
          folder.resolve(sample).toFile(),
          file -> !file.getName().equals(".lakespec"));
      run(lakespec, "compile", "--check", "-p", sample);
    }
    run(lakespec, "docs", "-p", "warehouse");
    assertThat(run(lakespec, "plan", "--from", "私の lake", "-p", "私の lake")).contains("No changes");
    assertThat(run("sh", "-c", "\"$0\" up -p warehouse 2>&1; echo $?", lakespec))
        .contains("this is the offline package")
        .endsWith("1\n");

    Files.writeString(
        Files.createDirectory(folder.resolve("plain")).resolve("a.lake"),
        """
      IMPORT std.rules; LAYER r;
      ENTITY r.a (id BIGINT, email VARCHAR(80), amount DECIMAL(9, 2));
      ENTITY r.b (CONSTRAINT valid EXPECT (is_email(email))) AS SELECT email, sum(amount) AS total FROM r.a GROUP BY email;""");
    assertThat(run("env", "LAKESPEC_OPTS=-verbose:class", lakespec, "compile", "-p", "plain"))
        .contains("files written")
        .doesNotContain("org.apache.spark.sql.catalyst.parser");
  }

  private void awaitArchive(Path cache) throws Exception {
    for (int tries = 0;
        Stream.of(cache.toFile().list()).noneMatch(name -> name.endsWith(".jsa"));
        tries++) {
      assertThat(tries).as("tenths of a second without an archive").isLessThan(3000);
      Thread.sleep(100);
    }
  }

  private String classesOfACompile(String lakespec) throws Exception {
    awaitArchive(folder.resolve("私の cache"));
    return run("env", "LAKESPEC_OPTS=-verbose:class", lakespec, "compile", "-p", "私の lake");
  }

  @ParameterizedTest
  @MethodSource("javaHomes")
  void aClassArchiveNeverBreaksASealedJar(Path java) throws Exception {
    javaHome = java;
    Files.writeString(
        folder.resolve("Load.java"),
        """
        class Load {
          public static void main(String[] names) throws Exception {
            for (String name : names) {
              System.out.println(Class.forName("org.tukaani.xz." + name).getPackage().isSealed());
            }
            dev.lakespec.cli.launcher.ClassArchive.writeIfWanted(true);
          }
        }
        """);
    Path home = unpack("lakespec-offline", "home");
    for (String name : List.of("a space", "日本", "a=[b]")) {
      home = Files.move(home, folder.resolve(name));
      Path cache = Files.createDirectory(folder.resolve(name + " cache"));
      String load = "\"$JAVA_HOME/bin/java\" -Xlog:disable -cp \"$0/lib/*\" ";
      String write =
          "\"-XX:DumpLoadedClassList=$1/list\" \"-Dlakespec.archive.list=$1/list\" \"-Dlakespec.archive=$1/a.jsa\" Load.java XZ";
      String read = "\"-XX:SharedArchiveFile=$1/a.jsa\" Load.java XZ LZMA2Options";
      assertThat(run("sh", "-c", load + write, home.toString(), cache.toString()))
          .isEqualTo("true\n");
      awaitArchive(cache);
      assertThat(run("sh", "-c", load + read, home.toString(), cache.toString()))
          .isEqualTo("true\n".repeat(2));
    }
    assertThat(folder.resolve("a space cache/a.jsa")).isNotEmptyFile();
  }

  @Test
  void thePublicApiHasJavadocOnEverything() {
    StringWriter complaints = new StringWriter();
    var printer = new java.io.PrintWriter(complaints);
    int status =
        java.util.spi.ToolProvider.findFirst("javadoc")
            .orElseThrow()
            .run(
                printer,
                printer,
                "-quiet",
                "-Xdoclint:all",
                "-Werror",
                "-d",
                folder.toString(),
                "-cp",
                System.getProperty("java.class.path"),
                "../compiler/src/main/java/dev/lakespec/compiler/Compilation.java",
                "../runtime/src/main/java/dev/lakespec/runtime/Lake.java");
    assertThat(status).as(complaints.toString()).isZero();
  }

  private static Path packageNamed(String name) {
    return Tools.require(
        "the package",
        Optional.of(Path.of("../cli/target/" + name + "-" + Version.NUMBER + ".tar.gz"))
            .filter(Files::exists));
  }

  private Path unpack(String from, String name) throws Exception {
    Path home = Files.createDirectories(folder.resolve(name));
    run(
        "tar",
        "-xzf",
        packageNamed(from).toRealPath().toString(),
        "--strip-components=1",
        "-C",
        home.toString());
    return home;
  }

  private String run(String... command) throws Exception {
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().put("JAVA_HOME", javaHome.toString());
    builder.environment().put("LAKESPEC_CACHE", folder.resolve("私の cache").toString());
    return Tools.run(builder, folder).ok().out();
  }
}
