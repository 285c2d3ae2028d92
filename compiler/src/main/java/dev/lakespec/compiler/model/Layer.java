package dev.lakespec.compiler.model;

import dev.lakespec.compiler.syntax.Grant;
import dev.lakespec.compiler.syntax.Literal;
import dev.lakespec.compiler.syntax.Setting;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A schema, with its rules.
 *
 * @param reads the layers that its queries may read, or null for any
 */
public record Layer(
    String name,
    boolean files,
    @Nullable String tier,
    @Nullable List<String> reads,
    @Nullable Literal path,
    @Nullable Literal errorPath,
    @Nullable String comment,
    List<Setting> properties,
    List<Grant> grants) {
  public boolean mayRead(String other) {
    return reads == null || reads.contains(other);
  }
}
