package dev.lakespec.compiler.internal.cache;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * How the specs of a project without errors depend on each other.
 *
 * @param files by their paths
 */
public record SpecGraph(Map<String, File> files) {
  /**
   * One spec.
   *
   * @param isShared whether it declares something that any other spec may depend on, such as a
   *     layer or a macro
   * @param hasSubjects whether it has a {@code SUBJECT} label, which spreads to other readers of
   *     the same columns
   * @param entities the names of its entities, without their layers
   * @param needs the paths of the specs that declare the entities which it reads or refers to
   */
  public record File(
      boolean isShared, boolean hasSubjects, List<String> entities, List<String> needs) {}

  /** These specs, and those that depend on them, however indirectly. */
  public Set<String> withDependents(Collection<String> paths) {
    Map<String, List<String>> dependents = new HashMap<>();
    files.forEach(
        (path, file) ->
            file.needs()
                .forEach(
                    needed ->
                        dependents.computeIfAbsent(needed, any -> new ArrayList<>()).add(path)));
    return closure(paths, path -> dependents.getOrDefault(path, List.of()));
  }

  /** The fewest specs that include these, and make a project of their own. */
  public Set<String> projectAround(Collection<String> paths) {
    List<String> start = new ArrayList<>(paths);
    files.forEach(
        (path, file) -> {
          if (file.isShared() || file.hasSubjects()) {
            start.add(path);
          }
        });
    return closure(start, path -> requireNonNull(files.get(path)).needs());
  }

  private static Set<String> closure(
      Collection<String> start, Function<String, List<String>> next) {
    Set<String> found = new HashSet<>();
    for (Deque<String> open = new ArrayDeque<>(start); !open.isEmpty(); ) {
      String path = open.pop();
      if (found.add(path)) {
        open.addAll(next.apply(path));
      }
    }
    return found;
  }

  void write(Encoder out) {
    out.list(
        files.entrySet(),
        each ->
            out.text(each.getKey())
                .flag(each.getValue().isShared())
                .flag(each.getValue().hasSubjects())
                .texts(each.getValue().entities())
                .texts(each.getValue().needs()));
  }

  static SpecGraph read(Decoder in) {
    Map<String, File> files = new HashMap<>();
    for (int left = in.integer(); left > 0; left--) {
      files.put(in.text(), new File(in.flag(), in.flag(), in.texts(), in.texts()));
    }
    return new SpecGraph(files);
  }
}
