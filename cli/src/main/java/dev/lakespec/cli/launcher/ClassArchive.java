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
 * Has Java write the classes of this process to the archive that the launcher looks for. Later
 * commands map it in place of reading jars. The launcher names the file only while it is missing,
 * after the kind of command, the Java and the jars.
 */
public final class ClassArchive {
  /** Each takes up to 250 MB, and those of an earlier Java or Lakespec are never read again. */
  private static final int KEPT = 4;

  /** A class in Java's tree of all that are loaded. */
  private static final Pattern LISTED = Pattern.compile("--([^/\\s]+)/");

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
      if (keepsSeals()) {
        announce.run();
        linkLoadedClasses();
      }
      // Linking loads further packages.
      if (!keepsSeals()) {
        giveUp(archive);
        return;
      }
      diagnose("vmCds", "dynamic_dump", "\"" + draft + "\"");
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

  /**
   * Java 25 gives an archived class another spelling of its jar's URL, if the path has characters
   * such as Japanese. In a sealed package, as Derby's are, it then refuses each class that is not
   * in the archive.
   */
  private static boolean keepsSeals() throws IOException {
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

  /** Java 17 leaves out each class that was loaded and never linked, which is one in four. */
  private static void linkLoadedClasses() throws JMException {
    for (Matcher line = LISTED.matcher(diagnose("vmClassHierarchy")); line.find(); ) {
      try {
        // Reflection links a class, and runs none of its code.
        var unused =
            Class.forName(line.group(1), false, ClassArchive.class.getClassLoader())
                .getDeclaredConstructors();
      } catch (ClassNotFoundException | LinkageError generatedOrOptional) {
        // It is loaded as it would be with no archive.
      }
    }
  }

  private static String diagnose(String command, String... arguments) throws JMException {
    return String.valueOf(
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                command,
                new Object[] {arguments},
                new String[] {String[].class.getName()}));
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
