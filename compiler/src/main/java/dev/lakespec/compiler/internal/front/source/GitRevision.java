package dev.lakespec.compiler.internal.front.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakespec.program.result.LakeFailure;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads a project's specs as they were at a git revision, without touching the work tree. */
public final class GitRevision {
  private final Path folder;
  private final String revision;

  public GitRevision(Path folder, String revision) {
    this.folder = folder;
    this.revision = revision;
  }

  /** The content of each spec, by its path. Empty if the project did not exist at the revision. */
  public Map<String, byte[]> specs() throws IOException {
    String tree =
        new String(
                outputOf(
                    start(
                        "rev-parse",
                        "--verify",
                        "--quiet",
                        "--end-of-options",
                        revision + "^{tree}")),
                UTF_8)
            .strip();
    // Git runs in the project folder, so ls-tree lists only the files below that folder, with paths
    // relative to it.
    String listing = new String(outputOf(start("ls-tree", "-r", "-z", tree)), UTF_8);
    Map<String, byte[]> specs = new TreeMap<>();
    Process objects = start("cat-file", "--batch");
    try (OutputStream requests = objects.getOutputStream();
        InputStream answers = objects.getInputStream()) {
      for (String entry : listing.split("\0", -1)) {
        String[] fields = entry.split("[ \t]", 4);
        if (fields.length == 4 && ProjectFiles.isInput(fields[3])) {
          if (fields[0].equals("120000")) {
            throw new LakeFailure(
                fields[3] + " is a symbolic link at `" + revision + "`",
                "check that revision out, and give its folder to --from");
          }
          requests.write((fields[2] + "\n").getBytes(UTF_8));
          requests.flush();
          specs.put(fields[3], readObject(answers));
        }
      }
    }
    return specs;
  }

  /**
   * The revision's commit, in its short form. Empty if the folder is in no repository, or git is
   * missing.
   */
  public Optional<String> commit() {
    try {
      Process git =
          start("rev-parse", "--verify", "--quiet", "--short=12", "--end-of-options", revision);
      String commit = new String(git.getInputStream().readAllBytes(), UTF_8).strip();
      return Optional.of(commit).filter(any -> git.onExit().join().exitValue() == 0);
    } catch (IOException | LakeFailure unknown) {
      return Optional.empty();
    }
  }

  private byte[] readObject(InputStream answers) throws IOException {
    StringBuilder header = new StringBuilder();
    for (int next = answers.read(); next >= 0 && next != '\n'; next = answers.read()) {
      header.append((char) next);
    }
    String size = header.substring(header.lastIndexOf(" ") + 1);
    if (!size.matches("\\d{1,9}")) {
      throw new LakeFailure(
          "git lacks a file of `" + revision + "`", "fetch that revision in full");
    }
    byte[] content = answers.readNBytes(Integer.parseInt(size));
    answers.skipNBytes(1);
    return content;
  }

  private Process start(String... arguments) {
    try {
      return new ProcessBuilder(Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
          .directory(folder.toFile())
          .start();
    } catch (IOException noGit) {
      throw new LakeFailure(
          "`" + revision + "` is not a folder, and git cannot be started to read it as a revision",
          "install git, or give a folder to --from");
    }
  }

  private byte[] outputOf(Process git) throws IOException {
    byte[] output = git.getInputStream().readAllBytes();
    String errorOutput = new String(git.getErrorStream().readAllBytes(), UTF_8).strip();
    if (git.onExit().join().exitValue() != 0) {
      throw missing(errorOutput);
    }
    return output;
  }

  private LakeFailure missing(String errorOutput) throws IOException {
    String shallow =
        new String(
                start("rev-parse", "--is-shallow-repository").getInputStream().readAllBytes(),
                UTF_8)
            .strip();
    return new LakeFailure(
        "`"
            + revision
            + "` is neither a folder nor a git revision here"
            + (shallow.equals("true") ? ", and this clone is shallow" : "")
            + (errorOutput.isEmpty() ? "" : " (" + errorOutput.replaceFirst("^fatal: ", "") + ")"),
        switch (shallow) {
          case "true" ->
              "fetch it, as with `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`; in GitHub Actions, check out with `fetch-depth: 0`";
          case "false" ->
              "check its spelling, or `git fetch` it first; a branch that was never checked out is `origin/NAME`";
          default -> "run this in a git repository, or give --from the folder of the earlier spec";
        });
  }
}
