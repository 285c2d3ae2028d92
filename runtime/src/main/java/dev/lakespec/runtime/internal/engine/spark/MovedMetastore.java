package dev.lakespec.runtime.internal.engine.spark;

import static java.util.Objects.requireNonNullElse;

import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.sql.Quote;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Updates the paths in the embedded metastore after a project was moved or copied. The metastore
 * holds absolute paths, and Hive cannot change the path of a schema. So the paths are changed
 * directly in the Derby database, in one transaction and before Spark starts.
 */
final class MovedMetastore {
  private final Path from;
  private final Path to;

  private MovedMetastore(Path from, Path to) {
    this.from = from;
    this.to = to;
  }

  /**
   * Updates the paths. Does nothing if there is no metastore yet, or if the project has not moved.
   */
  static void follow(Path project, String stateFolder) {

    Path database = project.resolve(stateFolder).resolve("metastore");
    if (!Files.isDirectory(database)) {
      return;
    }
    try (Connection derby = DriverManager.getConnection("jdbc:derby:" + database)) {
      Optional<Path> earlier =
          lastProject(derby, stateFolder).filter(last -> !last.equals(project));
      if (earlier.isPresent()) {
        derby.setAutoCommit(false);
        try {
          new MovedMetastore(earlier.get(), project).update(derby);
          derby.commit();
        } finally {
          derby.rollback();
        }
      }
    } catch (SQLException failure) {
      throw new LakeFailure(
          "cannot open the metastore: "
              + requireNonNullElse(failure.getNextException(), failure).getMessage(),
          "close any other program that has it open; if it is damaged, delete "
              + stateFolder
              + "/metastore, and `lakespec apply` adopts the tables again");
    }
  }

  /**
   * Returns the project folder in which the metastore was last used. It is derived from the
   * location of the schema {@code default}, which Hive puts at the warehouse in the state folder.
   */
  private static Optional<Path> lastProject(Connection derby, String stateFolder)
      throws SQLException {
    try (ResultSet table = derby.getMetaData().getTables(null, "APP", "DBS", null)) {
      if (!table.next()) {
        return Optional.empty();
      }
    }
    String warehouse = "/" + stateFolder + "/warehouse";
    try (java.sql.Statement query = derby.createStatement();
        ResultSet found =
            query.executeQuery("SELECT DB_LOCATION_URI FROM DBS WHERE NAME = 'default'")) {
      return (found.next() ? localPath(found.getString(1)) : Optional.<Path>empty())
          .map(Path::toString)
          .filter(path -> path.endsWith(warehouse))
          .map(path -> Path.of(path.substring(0, path.length() - warehouse.length())));
    }
  }

  private void update(Connection derby) throws SQLException {
    change(derby, "DB_LOCATION_URI", "DBS", this::location);
    change(derby, "LOCATION", "SDS", this::location);
    change(derby, "PARAM_VALUE", "SERDE_PARAMS WHERE PARAM_KEY = 'path'", this::location);
    // A view may read a Delta folder of the project by its path.
    String folder = "`" + Quote.PROJECT_FOLDER + "/";
    for (String column : List.of("VIEW_ORIGINAL_TEXT", "VIEW_EXPANDED_TEXT")) {
      change(
          derby,
          column,
          "TBLS",
          query ->
              query.replace(
                  Quote.bindProjectFolder(folder, from.toString()),
                  Quote.bindProjectFolder(folder, to.toString())));
    }
  }

  private static void change(
      Connection derby, String column, String rows, UnaryOperator<String> change)
      throws SQLException {
    try (java.sql.Statement query =
            derby.createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_UPDATABLE);
        ResultSet found =
            query.executeQuery("SELECT " + column + " FROM " + rows + " FOR UPDATE")) {
      while (found.next()) {
        String value = found.getString(1);
        if (value != null && !change.apply(value).equals(value)) {
          found.updateString(1, change.apply(value));
          found.updateRow();
        }
      }
    }
  }

  /**
   * Returns the new value of a stored location. A location outside the project, as with {@code root
   * = '../lake'}, changes only if a Delta table exists at the same relative path from the new
   * project folder.
   */
  private String location(String stored) {
    Path old = localPath(stored).orElse(null);
    if (old == null) {
      return stored;
    }
    Path moved = to.resolve(from.relativize(old)).normalize();
    return old.startsWith(from) || Files.isDirectory(moved.resolve("_delta_log"))
        ? "file:" + moved
        : stored;
  }

  /** Hive stores a location as Hadoop prints it, with no escapes. */
  private static Optional<Path> localPath(String location) {
    return location.startsWith("file:/")
        ? Optional.of(Path.of(location.substring("file:".length())))
        : Optional.empty();
  }
}
