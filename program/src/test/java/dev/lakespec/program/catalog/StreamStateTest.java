package dev.lakespec.program.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.program.names.ObjectName;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StreamStateTest {
  /** These marks are as the first release wrote them. */
  @Test
  void itReadsAndWritesTheSameMarks() {
    Map<String, String> marks =
        Map.of(
            Marks.STREAMS,
            "raw.a,data/x%2Cy",
            Marks.QUERY,
            "stateful 0123456789abcdef",
            Marks.MERGE,
            "key=id,key=a=b,sequence=at,as INT DECIMAL(9%2C2) TIMESTAMP,ignoring nulls,history,on=v");
    StreamState state = StreamState.of(table(marks)).orElseThrow();
    assertThat(state)
        .isEqualTo(
            new StreamState(
                List.of("raw.a", "data/x,y"),
                "0123456789abcdef",
                true,
                new StreamState.MergeShape(
                    List.of("id", "a=b"),
                    List.of("at"),
                    "INT DECIMAL(9,2) TIMESTAMP",
                    true,
                    true,
                    List.of("v"))));
    assertThat(state.marks()).isEqualTo(marks);
    assertThat(StreamState.of(table(Map.of()))).isEmpty();
  }

  private static Table table(Map<String, String> marks) {
    return new Table(
        ObjectName.parse("r.t"),
        List.of(),
        List.of(),
        List.of(),
        null,
        null,
        marks,
        Map.of(),
        Remarks.NONE,
        Hints.NONE,
        true);
  }
}
