package dev.lakespec.cli.launcher;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toSet;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.JMRuntimeException;
import javax.management.ObjectName;

/**
 * Has Java write the loaded classes of this process to a class data sharing (CDS) archive. Later
 * commands map the archive into memory, which is faster than reading jars. The launcher names the
 * archive after the kind of command, the Java installation and the jars, and passes its path in
 * {@code lakespec.archive} only while the file is missing.
 */
public final class ClassArchive {
  /**
   * The number of archives to keep. Each takes up to 250 MB, and the archives of an earlier Java or
   * Lakespec are never read again.
   */
  private static final int ARCHIVES_KEPT = 4;

  /**
   * Matches the name of a class in the output of the diagnostic command {@code VM.class_hierarchy}.
   */
  private static final Pattern CLASS_IN_HIERARCHY = Pattern.compile("--([^/\\s]+)/");

  private ClassArchive() {}

  /**
   * Writes the archive, if the launcher asked for it. A command that ended early has loaded too few
   * classes, and leaves the work to a later command. Failures are ignored, because Lakespec is only
   * slower without an archive.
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
      if (sealedPackagesSurviveArchiving()) {
        announce.run();
        linkLoadedClasses();
      }
      // Check again, because linking loads more packages.
      if (!sealedPackagesSurviveArchiving()) {
        giveUp(archive);
        return;
      }
      runDiagnosticCommand("vmCds", "dynamic_dump", "\"" + draft + "\"");
      Files.move(draft, archive, StandardCopyOption.ATOMIC_MOVE);
      try (Stream<Path> files = Files.list(draft.getParent())) {
        files
            .map(Path::toFile)
            .filter(file -> file.getName().endsWith(".jsa"))
            .sorted(comparingLong(File::lastModified).reversed())
            .skip(ARCHIVES_KEPT)
            .forEach(File::delete);
      }
    } catch (IOException | JMException | JMRuntimeException refused) {
      draft.toFile().delete();
      giveUp(archive);
    }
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

  /**
   * Links every loaded class. Java 17 leaves a class out of the archive if it was loaded but never
   * linked, which is true of one class in four.
   */
  private static void linkLoadedClasses() throws JMException {
    for (Matcher line = CLASS_IN_HIERARCHY.matcher(runDiagnosticCommand("vmClassHierarchy"));
        line.find(); ) {
      try {
        // Reflection links a class, and runs none of its code.
        var unused =
            Class.forName(line.group(1), false, ClassArchive.class.getClassLoader())
                .getDeclaredConstructors();
      } catch (ClassNotFoundException | LinkageError generatedOrOptional) {
        // The class stays out of the archive, and later commands load it in the usual way.
      }
    }
  }

  private static String runDiagnosticCommand(String command, String... arguments)
      throws JMException {
    return String.valueOf(
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                command,
                new Object[] {arguments},
                new String[] {String[].class.getName()}));
  }

  /** Creates an empty archive, which tells the launcher not to ask for an archive again. */
  private static void giveUp(Path archive) {
    try {
      Files.createFile(archive);
    } catch (IOException alsoRefused) {
      // The next command tries once more.
    }
  }
}
