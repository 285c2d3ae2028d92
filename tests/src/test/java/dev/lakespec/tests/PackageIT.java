package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.Tools;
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

  @ParameterizedTest
  @MethodSource("javaHomes")
  void itStartsAProjectThroughALinkAndTheJavaExampleLoadsIt(Path java) throws Exception {
    javaHome = java;
    Path home = unpack("読み取り 専用");
    run("chmod", "-R", "a-w", home.toString());
    String contents = run("find", home.toString());
    String lakespec =
        Files.createSymbolicLink(
                folder.resolve("lakespec"), folder.relativize(home.resolve("bin/lakespec")))
            .toString();
    try {
      assertThat(run(lakespec, "--version")).isEqualTo("lakespec " + Version.NUMBER + "\n");
      run("env", "LAKESPEC_OPTS=-Xshare:off", lakespec, "init", "私の lake");
      assertThat(run(lakespec, "compile", "-p", "私の lake")).contains("files written");
      // Java 17 archives no class of a jar whose URL has escapes, so there it has only its own.
      assertThat(classesOfACompile(lakespec))
          .contains(
              run(java + "/bin/java", "--version").matches("(?s)\\S+ 25\\b.*")
                  ? MAIN_FROM_ARCHIVE
                  : "source: shared objects file (top)");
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

  @ParameterizedTest
  @MethodSource("javaHomes")
  void underAPlainPathItsClassesComeFromTheArchive(Path java) throws Exception {
    javaHome = java;
    String lakespec = unpack("home").resolve("bin/lakespec").toString();
    run(lakespec, "init", "私の lake");
    run(lakespec, "compile", "-p", "私の lake");
    assertThat(classesOfACompile(lakespec)).contains(MAIN_FROM_ARCHIVE);
  }

  private String classesOfACompile(String lakespec) throws Exception {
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
            System.setOut(System.err);
            dev.lakespec.cli.launcher.ClassArchive.writeIfWanted(() -> {});
          }
        }
        """);
    Path home = unpack("home");
    for (String name : List.of("a space", "日本", "a=[b]")) {
      home = Files.move(home, folder.resolve(name));
      String load = "\"$JAVA_HOME/bin/java\" -Xlog:disable -cp \"$0/lib/*\" ";
      String write = "-XX:+RecordDynamicDumpInfo \"-Dlakespec.archive=$0.jsa\" Load.java XZ";
      String read = "\"-XX:SharedArchiveFile=$0.jsa\" Load.java XZ LZMA2Options";
      assertThat(run("sh", "-c", load + write + " && " + load + read, home.toString()))
          .isEqualTo("true\n".repeat(3));
    }
    assertThat(folder.resolve("a space.jsa")).isNotEmptyFile();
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

  private Path unpack(String name) throws Exception {
    Path archive =
        Tools.require(
            "the package",
            Optional.of(Path.of("../cli/target/lakespec-" + Version.NUMBER + ".tar.gz"))
                .filter(Files::exists));
    Path home = Files.createDirectories(folder.resolve(name));
    run(
        "tar",
        "-xzf",
        archive.toRealPath().toString(),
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
