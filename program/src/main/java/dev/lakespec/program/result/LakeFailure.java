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

/** A problem in the lake or its data that the user must fix, as opposed to a bug in Lakespec. */
public final class LakeFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String message;

  /** The message without the values that it quotes. */
  private final String redacted;

  private final @Nullable String hint;

  /** Null in a failure that was serialized on a Spark executor. */
  private final transient @Nullable Rows rows;

  /** A failure that shows {@code rows}, a sample of the rows that caused it. */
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

  /**
   * A failure whose message quotes data values. {@code redacted} is the same message without those
   * values.
   */
  @Unstable
  public static LakeFailure quoting(String message, String redacted, @Nullable String hint) {
    return new LakeFailure(message, redacted, hint, Rows.NONE);
  }

  /** The failure of a stream that cannot continue without duplicating or missing rows. */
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

  /** The failure for something that is stored in a format which this version does not know. */
  @Unstable
  public static LakeFailure tooNew(String what) {
    return new LakeFailure("a newer Lakespec wrote " + what, "use that version or a later one");
  }

  /** The failure for an I/O error. It names the file and gives the operating system's reason. */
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

  /** The same failure, with {@code context} before its message to say what was being done. */
  @Unstable
  public LakeFailure in(String context) {
    return new LakeFailure(context + ": " + message, context + ": " + redacted, hint, rows());
  }

  /** The same failure, with one more way out before its others. */
  @Unstable
  public LakeFailure suggesting(String wayOut) {
    return new LakeFailure(message, redacted, hint == null ? wayOut : wayOut + "\n" + hint, rows());
  }

  /**
   * The same failure with no data values in its message, and with these columns hidden in its rows.
   */
  @Unstable
  public LakeFailure hiding(List<String> columns) {
    return new LakeFailure(redacted, hint, rows().hiding(columns));
  }

  /** The failure of a command that works only where Lakespec starts Spark itself. */
  @Unstable
  public static LakeFailure needsOwnSession(String command, String environment) {
    return new LakeFailure(
        "`"
            + command
            + "` needs a Spark session of Lakespec's own, and the environment `"
            + environment
            + "` has none",
        "it works on the target `spark` without a `connection`; elsewhere, see `DESCRIBE HISTORY`, and put things right with a full refresh");
  }

  /** The failure for work that needs a Spark session, and so cannot be done over JDBC. */
  @Unstable
  public static LakeFailure needsSession(String work) {
    return new LakeFailure(
        "a JDBC connection cannot " + work,
        "use the runner for loads and assertions; write a script with `plan` for this environment");
  }
}
