package dev.lakespec.site;

import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A piece of SQL text, and the style that it is shown in, if any. */
record Highlighted(@Nullable String style, String text) {
  static List<Highlighted> of(String sql) {
    List<Highlighted> pieces = new ArrayList<>();
    StringBuilder plain = new StringBuilder();
    for (Token token : SqlScanner.tokens(sql).all()) {
      String style =
          switch (token.kind()) {
            case COMMENT -> "c";
            case STRING -> "s";
            case WORD -> token.text().matches("[A-Z]{2,}") ? "k" : null;
            default -> null;
          };
      if (style == null) {
        plain.append(token.text());
      } else {
        pieces.add(new Highlighted(null, plain.toString()));
        pieces.add(new Highlighted(style, token.text()));
        plain.setLength(0);
      }
    }
    return Lists.plus(pieces, new Highlighted(null, plain.toString()));
  }
}
