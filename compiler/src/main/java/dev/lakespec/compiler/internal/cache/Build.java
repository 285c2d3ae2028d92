package dev.lakespec.compiler.internal.cache;

import static java.util.Objects.requireNonNull;

import dev.lakespec.program.text.Version;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Identifies this build of Lakespec, so that it differs even from another build with the same
 * version number.
 */
final class Build {
  /**
   * One resource of each module, used to find the module's jar. The jar of {@code program} also
   * names the version of Spark, so the identity covers that too.
   */
  private static final List<String> ONE_OF_EACH_MODULE =
      List.of(
          "dev/lakespec/grammar/LakeLexer.class",
          "dev/lakespec/stdlib/caf.lake",
          "dev/lakespec/compiler/Compilation.class",
          "dev/lakespec/program/Unstable.class");

  static final String IDENTITY = identity();

  private Build() {}

  private static String identity() {
    StringBuilder identity = new StringBuilder(Version.NUMBER + " on Java " + Runtime.version());
    for (String resource : ONE_OF_EACH_MODULE) {
      String url = requireNonNull(Build.class.getClassLoader().getResource(resource)).toString();
      Path module =
          Path.of(
              URI.create(
                  url.substring(0, url.length() - resource.length())
                      .replaceFirst("^jar:(.*)!/$", "$1")));
      // In an IDE, a module is a folder.
      try (Stream<Path> files = Files.walk(module)) {
        for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
          identity.append(' ').append(Checksum.of(Files.readAllBytes(file)));
        }
      } catch (IOException unreadable) {
        throw new UncheckedIOException(unreadable);
      }
    }
    return identity.toString();
  }
}
