package dev.lakespec.compiler.internal.importing;

import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.front.format.Formatter;
import dev.lakespec.compiler.internal.front.source.ProjectFiles;
import dev.lakespec.compiler.threads.DeepStack;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.sql.Quote;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.WordUtils;

/** What the writers of imported specs share. */
public final class SpecText {
  private SpecText() {}

  /** Comments, and then notices as sentences. */
  public static String comments(List<String> remarks, List<String> notices) {
    return Stream.concat(
            remarks.stream(),
            notices.stream()
                .flatMap(
                    notice ->
                        WordUtils.wrap(StringUtils.capitalize(notice) + ".", 110, "\n", false)
                            .lines()))
        .map(line -> ("-- " + line).stripTrailing().replaceFirst("\\\\$", "\\\\.") + "\n")
        .collect(joining());
  }

  /** The clauses of a file set, after its columns. */
  public static String ofFiles(
      String format, Map<String, String> options, List<String> partitions, String location) {
    return " FORMAT "
        + format
        + (options.isEmpty()
            ? ""
            : options.entrySet().stream()
                .map(
                    each ->
                        each.getKey()
                            + " = "
                            + (each.getValue().matches("true|false|[1-9]\\d{0,8}")
                                ? each.getValue()
                                : Quote.string(each.getValue())))
                .collect(joining(", ", " OPTIONS (", ")")))
        + (partitions.isEmpty() ? "" : " PARTITIONED BY (" + Quote.names(partitions) + ")")
        + " LOCATION "
        + Quote.string(location);
  }

  /** The spec in the standard format. Empty if it does not parse. */
  public static Optional<String> formatted(String spec) {
    return DeepStack.call(() -> Formatter.format(new SourceFile("", spec), new Report()));
  }

  /**
   * The folder for a layer's specs. It gets a suffix if the compiler would skip a folder of the
   * layer's name, such as {@code generated}.
   */
  private static String folderOf(String layer) {
    return layer + (ProjectFiles.isSpec(layer + "/any.lake") ? "/" : "-layer/");
  }

  public static String pathOfLayer(String layer) {
    return folderOf(layer) + "_layer.lake";
  }

  public static String pathOf(EntityName name) {
    return folderOf(name.layer())
        + name.name()
        + (name.name().equals("_layer") ? "-entity" : "")
        + ".lake";
  }
}
