package dev.lakespec.compiler.internal.semantics.resolve;

import static java.util.stream.Collectors.toSet;

import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.program.names.Companion;
import dev.lakespec.program.names.EntityName;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.source.Span;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How much of a project is checked: all of it or, if {@code path} is not null, only what that file
 * declares and the entities that those declarations depend on.
 */
public record Focus(@Nullable String path) {
  public static final Focus ALL = new Focus(null);

  boolean has(Span span) {
    return path == null
        || span.file().path().equals(path)
        || span.written().file().path().equals(path);
  }

  /** The entities from which resolving starts. */
  List<EntityName> rootsIn(Declarations declared) {
    Set<String> words = path == null ? Set.of() : wordsOfOtherReaders(declared);
    return declared.entities.entrySet().stream()
        .filter(each -> has(each.getValue()) || isAmong(words, each.getKey()))
        .map(Map.Entry::getKey)
        .toList();
  }

  private boolean has(Statement.Entity entity) {
    return has(entity.name().span())
        || entity.flows().stream().anyMatch(flow -> has(flow.name().span()))
        || entity.columns().stream().anyMatch(column -> has(column.name().span()));
  }

  private static boolean isAmong(Set<String> words, EntityName entity) {
    return !words.isEmpty()
        && (words.contains(entity.name())
            || Arrays.stream(Companion.values())
                .anyMatch(each -> words.contains(each.of(entity).name())));
  }

  /**
   * What tests, assertions and private views read is not parsed yet, so any word may be an entity.
   */
  private Set<String> wordsOfOtherReaders(Declarations declared) {
    List<String> texts =
        Stream.of(
                declared.tests.values().stream().map(test -> test.name().span()),
                declared.assertions.values().stream().map(Statement.Assertion::condition),
                declared.privateViews.values().stream().map(Statement.PrivateView::query))
            .flatMap(spans -> spans)
            .filter(this::has)
            .map(Span::file)
            .distinct()
            .map(SourceFile::text)
            .toList();
    return texts.isEmpty()
        ? Set.of()
        : Stream.concat(
                texts.stream(),
                declared.privateViews.values().stream().map(view -> view.query().text()))
            .flatMap(text -> Pattern.compile("\\w+").matcher(text).results())
            .map(word -> Name.key(word.group()))
            .collect(toSet());
  }
}
