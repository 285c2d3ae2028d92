package dev.lakespec.runtime.engine;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.result.Rows;
import java.util.List;

/** Somewhere to run SQL. {@code ${lakespec.project}} is bound here. */
public interface Statements {
  /** Takes a result as it arrives, so that it need not fit in memory. */
  interface Sink {
    void columns(List<String> names);

    void row(List<JsonNode> values);
  }

  void stream(String sql, Sink sink);

  /** Runs a statement whose result is small, or none. */
  Rows execute(String sql);
}
