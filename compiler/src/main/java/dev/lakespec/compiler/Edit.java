package dev.lakespec.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.lakespec.compiler.diagnostic.CheckResult;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.DiagnosticPrinter;
import dev.lakespec.compiler.internal.cache.Checksum;
import dev.lakespec.compiler.internal.cache.ProjectCache;
import dev.lakespec.compiler.internal.cache.SpecGraph;
import dev.lakespec.compiler.internal.cache.Summary;
import dev.lakespec.compiler.internal.output.ManifestEdit;
import dev.lakespec.compiler.internal.project.Footprint;
import dev.lakespec.compiler.internal.project.SpecGraphs;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.threads.DeepStack;
import dev.lakespec.program.stored.GeneratedFile;
import dev.lakespec.program.text.Json;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What an edit changes, worked out without compiling the whole project. The part of the project
 * around the edited specs is compiled twice: as it was, and as it is. If the two have the same
 * {@link Footprint}, and differ only in the files of entities that are edited or downstream of the
 * edit, then so does the whole project.
 *
 * @param specs the paths of the edited specs, of which there may be none
 * @param outcome the result for the whole project as it is now. It has no checksums if only the
 *     diagnostics could be worked out
 * @param rewritten the text of each generated file that the edit changes, by its path
 */
record Edit(Set<String> specs, ProjectCache.Outcome outcome, Map<String, String> rewritten) {
  /** Compiling a part twice saves nothing if it has more than one in this many specs. */
  private static final int SHARE = 3;

  /**
   * Empty if the whole project must be compiled, which it must to report any error.
   *
   * @param written gives the text of a file that was generated for the last outcome, if it can
   */
  static Optional<Edit> since(
      ProjectCache.Outcome last,
      SortedMap<String, byte[]> specs,
      Function<SortedMap<String, byte[]>, Compilation> compiler,
      Function<String, Optional<String>> written) {
    if (!specs.keySet().equals(last.specs().keySet())) {
      return Optional.empty();
    }
    Set<String> edited = new TreeSet<>(specs.keySet());
    edited.removeIf(path -> Arrays.equals(specs.get(path), last.specs().get(path)));
    if (edited.isEmpty()) {
      return Optional.of(new Edit(edited, last, Map.of()));
    }
    SpecGraph graph = last.graph();
    if (edited.stream().anyMatch(path -> requireNonNull(graph.files().get(path)).isShared())) {
      return Optional.empty();
    }
    Set<String> reached = graph.withDependents(edited);
    Set<String> part = graph.projectAround(withMentioned(reached, edited, specs, graph));
    if (part.size() * SHARE > specs.size()) {
      return Optional.empty();
    }
    // Jackson takes as long to start as a small part takes to check.
    DeepStack.thread(
            () -> Json.write(Json.tree(new CheckResult(List.of(), 0, List.of(), List.of()))))
        .start();
    Compilation after = compiler.apply(only(part, specs));
    if (after.hasErrors()) {
      return Optional.empty();
    }
    Compilation before = compiler.apply(only(part, last.specs()));
    if (before.hasErrors()
        || !Footprint.of(before.syntax(), before.model(), reached)
            .equals(Footprint.of(after.syntax(), after.model(), reached))) {
      return Optional.empty();
    }
    Map<String, SpecGraph.File> files = new HashMap<>(graph.files());
    Map<String, SpecGraph.File> now = SpecGraphs.of(after.syntax(), after.model(), part).files();
    edited.forEach(path -> files.put(path, requireNonNull(now.get(path))));
    Map<String, String> earlier = before.files();
    CheckResult result = resultAfter(last.summary().result(), before, after, edited).orElse(null);
    Map<String, String> changed =
        result == null ? null : changedFiles(earlier, after, reached).orElse(null);
    if (result == null || changed == null) {
      return Optional.empty();
    }
    Map<String, Long> checksums = last.summary().files();
    Optional<Map<String, String>> texts =
        checksums == null ? Optional.empty() : inTheWhole(earlier, changed, checksums, written);
    Summary summary =
        new Summary(
            result, texts.map(known -> updated(requireNonNull(checksums), known)).orElse(null));
    return Optional.of(
        new Edit(
            edited,
            new ProjectCache.Outcome(specs, summary, new SpecGraph(files)),
            texts.orElse(Map.of())));
  }

  /**
   * A name without a layer may mean another entity, or none, depending on the entities that the
   * project has.
   */
  private static Set<String> withMentioned(
      Set<String> reached, Set<String> edited, Map<String, byte[]> specs, SpecGraph graph) {
    Set<String> names = new HashSet<>();
    edited.forEach(
        path ->
            names.addAll(SpecGraphs.namesIn(new String(requireNonNull(specs.get(path)), UTF_8))));
    Set<String> paths = new HashSet<>(reached);
    graph
        .files()
        .forEach(
            (path, file) -> {
              if (!Collections.disjoint(names, file.entities())) {
                paths.add(path);
              }
            });
    return paths;
  }

  private static SortedMap<String, byte[]> only(Set<String> paths, Map<String, byte[]> specs) {
    SortedMap<String, byte[]> part = new TreeMap<>();
    paths.forEach(path -> part.put(path, requireNonNull(specs.get(path))));
    return part;
  }

  /**
   * Empty if the edit changes a warning in another spec, or the part had other warnings in the
   * edited specs than the whole project.
   */
  private static Optional<CheckResult> resultAfter(
      CheckResult whole, Compilation before, Compilation after, Set<String> edited) {
    Predicate<Diagnostic> isEdited = each -> edited.contains(each.span().file().path());
    if (!told(before.diagnostics(), isEdited).equals(told(whole.diagnostics(), isEdited))
        || !told(before.diagnostics(), isEdited.negate())
            .equals(told(after.diagnostics(), isEdited.negate()))) {
      return Optional.empty();
    }
    // The sort is stable, and each spec's diagnostics come from one of the two lists.
    return Optional.of(
        new CheckResult(
            Stream.concat(
                    whole.diagnostics().stream().filter(isEdited.negate()),
                    after.diagnostics().stream().filter(isEdited))
                .sorted(comparing(each -> each.span().file().path()))
                .toList(),
            whole.entities(),
            whole.environments(),
            whole.checked()));
  }

  private static String told(List<Diagnostic> diagnostics, Predicate<Diagnostic> wanted) {
    return new DiagnosticPrinter(false).print(diagnostics.stream().filter(wanted).toList());
  }

  /**
   * The files of the part that the edit changes. Empty if one comes or goes, or does not belong to
   * the specs which the edit reaches.
   */
  private static Optional<Map<String, String>> changedFiles(
      Map<String, String> earlier, Compilation after, Set<String> reached) {
    Map<String, String> texts = after.files();
    if (!earlier.keySet().equals(texts.keySet())) {
      return Optional.empty();
    }
    texts.entrySet().removeAll(earlier.entrySet());
    Set<String> own = new HashSet<>();
    for (Entity entity : after.model().entities().values()) {
      if (reached.contains(SpecGraphs.pathOf(entity))) {
        own.addAll(Deployment.pathsOf(entity));
      }
    }
    after.model().assertions().forEach(each -> own.add(GeneratedFile.pathOfAssertion(each.name())));
    boolean staysWithin =
        texts.entrySet().stream()
            .allMatch(
                file ->
                    isManifest(file.getKey())
                        ? ManifestEdit.changesOnlyTexts(
                            requireNonNull(earlier.get(file.getKey())), file.getValue())
                        : own.contains(belowEnvironment(file.getKey())));
    return staysWithin ? Optional.of(texts) : Optional.empty();
  }

  /**
   * The changed files as the whole project has them. Empty if one was another in the part than in
   * the whole.
   */
  private static Optional<Map<String, String>> inTheWhole(
      Map<String, String> earlier,
      Map<String, String> changed,
      Map<String, Long> checksums,
      Function<String, Optional<String>> written) {
    Map<String, String> texts = new HashMap<>();
    changed.forEach(
        (path, text) -> {
          String before = requireNonNull(earlier.get(path));
          (isManifest(path) ? written.apply(path) : Optional.of(before))
              .filter(whole -> Objects.equals(checksums.get(path), checksumOf(whole)))
              .flatMap(
                  whole ->
                      isManifest(path)
                          ? ManifestEdit.applied(whole, before, text)
                          : Optional.of(text))
              .ifPresent(now -> texts.put(path, now));
        });
    return texts.size() == changed.size() ? Optional.of(texts) : Optional.empty();
  }

  private static boolean isManifest(String path) {
    return belowEnvironment(path).equals(GeneratedFile.MANIFEST);
  }

  private static String belowEnvironment(String path) {
    return path.substring(path.indexOf('/') + 1);
  }

  private static Map<String, Long> updated(Map<String, Long> checksums, Map<String, String> texts) {
    Map<String, Long> now = new HashMap<>(checksums);
    texts.forEach((path, text) -> now.put(path, checksumOf(text)));
    return now;
  }

  private static long checksumOf(String text) {
    return Checksum.of(text.getBytes(UTF_8));
  }
}
