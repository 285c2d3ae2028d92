package dev.lakespec.program.stored;

import static java.util.stream.Collectors.joining;

import dev.lakespec.program.files.FileCopy;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.files.FolderPattern;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.sql.Directive;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlFormat;
import dev.lakespec.program.topics.Topics;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Writes file sets and copies as {@code -- lakespec:} lines, and reads them back. They have no SQL
 * statements, because Lakespec reads and copies the files itself.
 */
final class FileSetText {
  private static final String DAY = "/" + FolderPattern.DAY_OF_COPY + "<day>";

  private FileSetText() {}

  /**
   * The lines that go above the first statement of a file, with an empty line after each file set.
   */
  static String write(List<FileSource> sets) {
    return sets.stream()
        .map(files -> String.join("\n", linesOf(files)) + "\n\n")
        .collect(joining());
  }

  private static List<String> linesOf(FileSource files) {
    List<String> lines = new ArrayList<>();
    lines.add(
        Directive.line(
            (files.topics() == null ? "files" : "records")
                + " of ? as the view ?"
                + (files.stream() ? ", as a stream" : "")
                + (files.inOrder() ? ", oldest first" : ""),
            files.entity().toString(),
            files.view()));
    if (files.topics() == null) {
      lines.add(Directive.line("  from ? in the format ?", files.path(), files.format()));
    } else {
      lines.addAll(TopicsText.linesOf(files.topics()));
      lines.add(Directive.line("  format ?", files.format()));
    }
    lines.addAll(Directive.lines("  columns", quoted(files.columns())));
    lines.addAll(Directive.lines("  hidden columns", quoted(files.hidden())));
    lines.addAll(Directive.lines("  partitioned by", quoted(files.partitions())));
    lines.addAll(
        Directive.lines("  folders named", quoted(Stream.ofNullable(files.pattern()).toList())));
    lines.addAll(Directive.lines("  options", SqlFormat.settings(files.options())));
    return lines;
  }

  private static List<String> quoted(List<String> texts) {
    return texts.stream().map(Quote::string).toList();
  }

  /** The file sets among the directives above a file's first statement. */
  static List<FileSource> read(List<Directive> directives) {
    List<FileSource> sets = new ArrayList<>();
    int end = directives.size();
    for (int at = end - 1; at >= 0; at--) {
      if (directives.get(at).verb().matches("files|records")) {
        sets.add(0, readOne(directives.subList(at, end)));
        end = at;
      }
    }
    return List.copyOf(sets);
  }

  private static FileSource readOne(List<Directive> lines) {
    Directive first = lines.get(0);
    Topics topics = TopicsText.read(lines).orElse(null);
    List<String> from =
        topics == null
            ? argumentsOf("from", lines)
            : List.of(topics.address(), argumentsOf("format", lines).get(0));
    return new FileSource(
        EntityName.parse(first.arguments().get(0)),
        first.arguments().get(1),
        first.says("stream"),
        first.says("oldest"),
        argumentsOf("hidden", lines),
        from.get(1),
        argumentsOf("columns", lines),
        argumentsOf("partitioned", lines),
        argumentsOf("folders", lines).stream().findFirst().orElse(null),
        from.get(0),
        pairsOf("options", lines),
        topics);
  }

  /** The arguments of the lines that start with {@code verb}, as keys and values. */
  static Map<String, String> pairsOf(String verb, List<Directive> lines) {
    List<String> items = argumentsOf(verb, lines);
    Map<String, String> pairs = new LinkedHashMap<>();
    for (int at = 0; at < items.size(); at += 2) {
      pairs.put(items.get(at), items.get(at + 1));
    }
    return pairs;
  }

  static String write(FileCopy copy) {
    List<String> lines = new ArrayList<>();
    lines.add(
        Directive.line(
            "copy each new file of ? once, oldest first"
                + (copy.recursive() ? "" : ", without subfolders"),
            copy.source().toString()));
    lines.add(Directive.line("  from ?", copy.from()));
    lines.addAll(Directive.lines("  named", quoted(Stream.ofNullable(copy.glob()).toList())));
    lines.add(Directive.line("  to ?", copy.to() + DAY));
    lines.add(Directive.line("  listed in ?", copy.list()));
    return String.join("\n", lines) + "\n";
  }

  static FileCopy readCopy(String text) {
    List<Directive> lines = Directive.above(text);
    return new FileCopy(
        EntityName.parse(argumentsOf("copy", lines).get(0)),
        argumentsOf("from", lines).get(0),
        argumentsOf("named", lines).stream().findFirst().orElse(null),
        !lines.get(0).says("subfolders"),
        argumentsOf("to", lines).get(0).replace(DAY, ""),
        argumentsOf("listed", lines).get(0));
  }

  /** The string arguments of all the lines that start with {@code verb}. */
  static List<String> argumentsOf(String verb, List<Directive> lines) {
    return lines.stream()
        .filter(line -> line.verb().equals(verb))
        .flatMap(line -> line.arguments().stream())
        .toList();
  }
}
