package dev.lakespec.compiler.internal.front.expand;

import dev.lakespec.program.sql.Tokens;
import java.util.List;

/** A macro, with its body on one line. Names are in lower case. */
record Macro(String name, List<String> parameters, Tokens body) {
  String signature() {
    return name + "(" + String.join(", ", parameters) + ")";
  }
}
