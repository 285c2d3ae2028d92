package dev.lakespec.cli;

import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code lakespec bindings}. */
@Command(
    name = "bindings",
    description = "Write a Java record for each entity.",
    footer = {"  lakespec bindings --package com.example.lake --out src/main/java"})
final class BindingsCommand extends ProjectCommand {
  @Option(
      names = "--package",
      paramLabel = "NAME",
      required = true,
      description = "The Java package of the records.")
  String javaPackage = "";

  @Option(
      names = "--out",
      paramLabel = "DIR",
      required = true,
      description = "The source folder, below which the package lies.")
  Path out = Path.of("");

  @Override
  boolean needsEngine() {
    return false;
  }

  @Override
  int execute() throws IOException {
    if (!javax.lang.model.SourceVersion.isName(javaPackage)) {
      throw wrongUsage(
          "`" + javaPackage + "` is not a Java package name, such as com.example.lake");
    }
    terminal().out().println(OwnedFiles.write(out, requireValid(checkAll()).bindings(javaPackage)));
    return ExitStatus.DONE;
  }
}
