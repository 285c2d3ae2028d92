package dev.lakespec.program.result;

import static java.util.Objects.requireNonNullElse;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.names.EntityName;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A problem in the lake or its data, which is the user's to mend. */
public final class LakeFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String message;

  /** The message without the values that it quotes. */
  private final String redacted;

  private final @Nullable String hint;

  /** A failure that comes from an executor has none. */
  private final transient @Nullable Rows rows;

  /** {@code rows} are a few of those at fault. */
  public LakeFailure(String message, @Nullable String hint, Rows rows) {
    this(message, message, hint, rows);
  }

  private LakeFailure(String message, String redacted, @Nullable String hint, Rows rows) {
    this.message = message;
    this.redacted = redacted;
    this.hint = hint;
    this.rows = rows;
  }

  public LakeFailure(String message, @Nullable String hint) {
    this(message, hint, Rows.NONE);
  }

  /** For a message that quotes data. {@code redacted} says the same without it. */
  @Unstable
  public static LakeFailure quoting(String message, String redacted, @Nullable String hint) {
    return new LakeFailure(message, redacted, hint, Rows.NONE);
  }

  /** For a stream that cannot go on without doubling or missing rows. */
  @Unstable
  public static LakeFailure needsRefresh(EntityName entity, String reason) {
    return new LakeFailure(
        "it must be loaded again from the start: " + reason,
        "run " + refreshCommand(entity) + "; rows that its sources no longer have will be gone");
  }

  /** The command that loads an entity and its readers again from the start, for a hint. */
  @Unstable
  public static String refreshCommand(EntityName entity) {
    return "`lakespec run " + entity + "+ --full-refresh --allow data-loss`";
  }

  /** For something stored in a format that this version does not know. */
  @Unstable
  public static LakeFailure tooNew(String what) {
    return new LakeFailure("a newer Lakespec wrote " + what, "use that version or a later one");
  }

  /** Says what could not be done to which file, in the system's words. */
  @Unstable
  public static LakeFailure of(IOException failure) {
    String reason =
        failure instanceof NoSuchFileException
            ? "no such file or folder"
            : failure instanceof AccessDeniedException
                ? "permission denied"
                : failure instanceof FileAlreadyExistsException ? "a file is in the way" : null;
    return new LakeFailure(
        failure.getMessage() + (reason == null ? "" : ": " + reason),
        "check the path, its permissions and the free space");
  }

  @Override
  public String getMessage() {
    return message;
  }

  public @Nullable String hint() {
    return hint;
  }

  public Rows rows() {
    return requireNonNullElse(rows, Rows.NONE);
  }

  /** The same failure, with what was being done before its message. */
  @Unstable
  public LakeFailure in(String context) {
    return new LakeFailure(context + ": " + message, context + ": " + redacted, hint, rows());
  }

  /** With no value in its message, and none of these columns in its rows. */
  @Unstable
  public LakeFailure hiding(List<String> columns) {
    return new LakeFailure(redacted, hint, rows().hiding(columns));
  }

  /** For work that only an engine with a Spark session of its own can do. */
  @Unstable
  public static LakeFailure needsSession(String work) {
    return new LakeFailure(
        "a JDBC connection cannot " + work,
        "use the runner for loads and assertions; write a script with `plan` for this environment");
  }
}
