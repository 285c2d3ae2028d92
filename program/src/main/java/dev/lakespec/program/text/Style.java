package dev.lakespec.program.text;

/** A colour or weight of terminal text. */
public enum Style {
  BOLD("1"),
  DIM("2"),
  RED("1;31"),
  GREEN("32"),
  YELLOW("1;33"),
  BLUE("1;34");

  private final String code;

  Style(String code) {
    this.code = code;
  }

  public String apply(String text, boolean colour) {
    return colour && !text.isEmpty() ? "\u001B[" + code + "m" + text + "\u001B[0m" : text;
  }
}
