package dev.lakespec.compiler.internal.sql;

import dev.lakespec.program.source.Name;
import java.util.Set;

/** Picks names for generated SQL that the author's SQL beside it does not use. */
public final class FreshName {
  private FreshName() {}

  /**
   * Returns {@code wanted} if it is free, or else {@code wanted} with a number appended. The names
   * in {@code taken} must be in lower case.
   */
  public static String of(String wanted, Set<String> taken) {
    String name = wanted;
    for (int number = 2; taken.contains(Name.key(name)); number++) {
      name = wanted + "_" + number;
    }
    return name;
  }
}
