package dev.lakespec.cli.launcher;

import static java.util.stream.Collectors.toSet;

import dev.lakespec.program.text.Lists;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Has a process in the background write a class data sharing (CDS) archive. Later commands map the
 * archive into memory, which is faster than reading jars. The launcher names the archive after the
 * kind of command, the Java installation and the jars, and passes its path in {@code
 * lakespec.archive} only while the file is missing.
 */
public final class ClassArchive {
  private ClassArchive() {}

  /**
   * Starts the writer, if the launcher asked for an archive, and does not wait for it. A command
   * that failed or ended early has loaded too few classes, and leaves the work to a later command.
   * Failures are ignored, because Lakespec is only slower without an archive.
   */
  public static void writeIfWanted(boolean succeeded) {
    String archive = System.getProperty("lakespec.archive");
    if (archive == null) {
      return;
    }
    String list = System.getProperty("lakespec.archive.list");
    try {
      if (list == null) {
        start(List.of(archive));
      } else if (!succeeded
          || ManagementFactory.getClassLoadingMXBean().getLoadedClassCount()
              < Integer.getInteger("lakespec.archive.classes", 0)) {
        Files.deleteIfExists(Path.of(list));
      } else if (sealedPackagesSurviveArchiving()) {
        start(List.of(archive, list));
      } else {
        Files.deleteIfExists(Path.of(list));
        ArchiveWriter.giveUp(Path.of(archive));
      }
    } catch (IOException refused) {
      // The next command tries once more.
    }
  }

  private static void start(List<String> arguments) throws IOException {
    // An archive fits only a Java whose heap is laid out in the same way.
    List<String> options =
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .filter(
                option ->
                    option.matches(
                        "--add-opens.*|--enable-native.*|-Xmx.*|-XX:.*(Compressed|Compact|MaxRAM|Use\\w+GC).*"))
            .toList();
    var unused =
        ArchiveWriter.java(
                List.of("nice", "-n", "19"),
                options,
                Lists.concat(List.of(ArchiveWriter.class.getName()), arguments))
            .start();
  }

  /**
   * Whether the sealed packages would still load with an archive. Java 25 spells the URL of an
   * archived class's jar differently if the path has characters such as Japanese. In a sealed
   * package, such as Derby's, it then refuses every class that is not in the archive.
   */
  private static boolean sealedPackagesSurviveArchiving() throws IOException {
    if (Runtime.version().feature() == 17) {
      return true;
    }
    List<URL> jars = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      jars.add(new File(entry).getCanonicalFile().toURI().toURL());
    }
    Set<String> ofJava =
        ModuleLayer.boot().modules().stream()
            .flatMap(module -> module.getPackages().stream())
            .collect(toSet());
    return Stream.of(ClassLoader.getSystemClassLoader().getDefinedPackages())
        .filter(loaded -> loaded.isSealed() && !ofJava.contains(loaded.getName()))
        .allMatch(loaded -> jars.stream().anyMatch(loaded::isSealed));
  }
}
