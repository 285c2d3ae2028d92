package dev.lakespec.cli.cache;

import static java.util.Comparator.comparingLong;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.JMRuntimeException;

/**
 * Has Java write the classes of this process to the archive that the launcher looks for. Later
 * commands map it in place of reading jars. The launcher names the file only while it is missing,
 * after the kind of command, the Java and the jars.
 */
public final class ClassArchive {
  /** Each takes about 100 MB, and those of an earlier Java or Lakespec are never read again. */
  private static final int KEPT = 4;

  private ClassArchive() {}

  /**
   * A command that ended early, with few classes, leaves it to a later one. Without an archive,
   * Lakespec is only slower.
   */
  public static void writeIfWanted(Runnable announce) {
    String wanted = System.getProperty("lakespec.archive");
    if (wanted == null
        || ManagementFactory.getClassLoadingMXBean().getLoadedClassCount()
            < Integer.getInteger("lakespec.archive.classes", 0)) {
      return;
    }
    Path archive = Path.of(wanted);
    Path draft = archive.resolveSibling(ProcessHandle.current().pid() + ".draft.jsa");
    try {
      announce.run();
      ManagementFactory.getPlatformMBeanServer()
          .invoke(
              new javax.management.ObjectName("com.sun.management:type=DiagnosticCommand"),
              "vmCds",
              new Object[] {new String[] {"dynamic_dump", "\"" + draft + "\""}},
              new String[] {String[].class.getName()});
      Files.move(draft, archive, StandardCopyOption.ATOMIC_MOVE);
      try (Stream<Path> files = Files.list(draft.getParent())) {
        files
            .map(Path::toFile)
            .filter(file -> file.getName().endsWith(".jsa"))
            .sorted(comparingLong(File::lastModified).reversed())
            .skip(KEPT)
            .forEach(File::delete);
      }
    } catch (IOException | JMException | JMRuntimeException refused) {
      draft.toFile().delete();
      giveUp(archive);
    }
  }

  /** An empty archive tells the launcher not to ask again. */
  private static void giveUp(Path archive) {
    try {
      Files.createFile(archive);
    } catch (IOException alsoRefused) {
      // The next command tries once more.
    }
  }
}
