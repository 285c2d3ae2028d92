package dev.lakespec.runtime.internal.engine.jdbc;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.result.Rows;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.text.SparkMessages;
import dev.lakespec.runtime.engine.Statements;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs SQL on one connection, for one project folder. */
record JdbcStatements(Connection connection, JdbcUrl url, String projectFolder)
    implements Statements, AutoCloseable {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  @Override
  public Rows execute(String sql) {
    List<String> columns = new ArrayList<>();
    List<List<JsonNode>> values = new ArrayList<>();
    stream(
        sql,
        new Sink() {
          @Override
          public void columns(List<String> names) {
            columns.addAll(names);
          }

          @Override
          public void row(List<JsonNode> row) {
            values.add(row);
          }
        });
    return new Rows(columns, values);
  }

  @Override
  public void stream(String sql, Sink sink) {
    try (Statement statement = connection.createStatement()) {
      if (!statement.execute(Quote.bindProjectFolder(sql, projectFolder))) {
        sink.columns(List.of());
        return;
      }
      ResultSet rows = statement.getResultSet();
      ResultSetMetaData shape = rows.getMetaData();
      List<String> names = new ArrayList<>();
      List<String> types = new ArrayList<>();
      for (int at = 1; at <= shape.getColumnCount(); at++) {
        names.add(shape.getColumnLabel(at));
        types.add(Name.key(shape.getColumnTypeName(at)).replaceFirst("[(<].*", ""));
      }
      boolean more = rows.next();
      // For a statement with no result, a Thrift Server reports a single column named "Result".
      sink.columns(!more && names.equals(List.of("Result")) ? List.of() : names);
      for (; more; more = rows.next()) {
        List<JsonNode> row = new ArrayList<>();
        for (int at = 0; at < types.size(); at++) {
          row.add(value(rows, at + 1, types.get(at)));
        }
        sink.row(row);
      }
    } catch (SQLException failure) {
      throw describe(failure);
    }
  }

  /**
   * Converts a value to the same JSON that a Spark session would give, as far as the driver
   * preserves the value's type.
   */
  private static JsonNode value(ResultSet rows, int at, String type) throws SQLException {
    Object value =
        type.equals("timestamp") || type.equals("date") ? rows.getString(at) : rows.getObject(at);
    if (value == null) {
      return JSON.nullNode();
    }
    return switch (type) {
      case "boolean" -> JSON.booleanNode(rows.getBoolean(at));
      case "tinyint", "smallint", "int", "bigint" -> JSON.numberNode(rows.getLong(at));
      case "float" -> JSON.numberNode(rows.getFloat(at));
      case "double" -> JSON.numberNode(rows.getDouble(at));
      case "decimal" -> DecimalNode.valueOf(rows.getBigDecimal(at));
      case "binary" -> JSON.binaryNode((byte[]) value);
      case "timestamp" ->
          JSON.textNode(value.toString().replace(' ', 'T').replaceFirst("\\.0+$", "") + "Z");
      case "array", "map", "struct" ->
          Json.read(value.toString()).orElseGet(() -> JSON.textNode(value.toString()));
      default -> JSON.textNode(value.toString());
    };
  }

  /** Extracts the error from the server's message, which includes a whole stack trace. */
  private LakeFailure describe(SQLException failure) {
    if (String.valueOf(failure.getSQLState()).startsWith("08")) {
      return new LakeFailure(
          "the connection to the engine was lost",
          "run the command again once it is back; an `apply` goes on where it stopped");
    }
    String text =
        url.scrubbed(String.valueOf(failure.getMessage())).replaceFirst("(?s)\n\\s+at .*", "");
    Matcher condition =
        Pattern.compile("(?s).*\\[[A-Z][A-Z0-9_.]{5,}] ")
            .matcher(text.replaceFirst("(?s)SQLSTATE.*", ""));
    String own =
        condition.lookingAt()
            ? text.substring(condition.end())
            : text.replaceAll("(Error running query|[\\w.$]+(Exception|Error)): ", "");
    return new LakeFailure(
        Display.shortened(SparkMessages.plain(own), 800),
        "these are the engine's words; the log of its server has the details");
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException lost) {
      // The work is done, and the server ends a session whose client has gone.
    }
  }
}
