package dev.lakespec.cli;

import picocli.CommandLine.Option;

/** The {@code --format} option of a command that prints text or JSON. */
final class FormatOption {
  enum Format {
    TEXT,
    JSON
  }

  @Option(names = "--format", paramLabel = "text|json", description = "Default: text.")
  Format format = Format.TEXT;

  boolean isJson() {
    return format == Format.JSON;
  }
}
