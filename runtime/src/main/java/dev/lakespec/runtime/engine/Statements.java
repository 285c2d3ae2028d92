package dev.lakespec.runtime.engine;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.result.Rows;
import java.util.List;

/** Runs SQL statements, after replacing {@code ${lakespec.project}} with the project folder. */
public interface Statements {
  /** Receives a result row by row, so that the whole result need not fit in memory. */
  interface Sink {
    void columns(List<String> names);

    void row(List<JsonNode> values);
  }

  void stream(String sql, Sink sink);

  /** Runs a statement that has a small result or no result. */
  Rows execute(String sql);
}
