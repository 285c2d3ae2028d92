package dev.lakespec.program.text;

import java.util.List;
import java.util.stream.Stream;

/** List operations that {@link List} lacks. */
public final class Lists {
  private Lists() {}

  public static <T> List<T> plus(List<T> list, T last) {
    return Stream.concat(list.stream(), Stream.of(last)).toList();
  }

  public static <T> T last(List<T> list) {
    return list.get(list.size() - 1);
  }

  public static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  public static <T> List<T> from(List<T> list, int first) {
    return list.subList(first, list.size());
  }

  public static <T> boolean startsWith(List<T> list, List<T> start) {
    return list.size() >= start.size() && list.subList(0, start.size()).equals(start);
  }
}
