package dev.lakespec.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakespec.cli.TestProject;
import dev.lakespec.runtime.internal.engine.spark.SparkEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.sql.streaming.StreamingQueryListener;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A stream is started only if a source has something new, and then always. */
class IdleStreamIT {
  private final AtomicInteger started = new AtomicInteger();

  private final StreamingQueryListener listener =
      new StreamingQueryListener() {
        @Override
        public void onQueryStarted(QueryStartedEvent event) {
          started.incrementAndGet();
        }

        @Override
        public void onQueryProgress(QueryProgressEvent event) {}

        @Override
        public void onQueryTerminated(QueryTerminatedEvent event) {}
      };

  @BeforeEach
  void listen() {
    SharedSpark.session().streams().addListener(listener);
    SharedSpark.session().conf().set("spark.sql.streaming.fileSource.log.compactInterval", 2);
  }

  @AfterEach
  void stopListening() {
    SharedSpark.session().streams().removeListener(listener);
    SharedSpark.session().conf().unset("spark.sql.streaming.fileSource.log.compactInterval");
  }

  @Test
  void onlyNewFilesAndCommitsStartOne(@TempDir Path folder) throws IOException {
    TestProject project =
        SharedSpark.project(folder)
            // With one lane, the streams start on the session that has the listener.
            .with((root, address) -> new SparkEngine(SharedSpark.session(), root, () -> {}))
            .write("in/a 1%.csv", "id\n1\n")
            .spec(
                """
                LAYER f FILES; LAYER r;
                ENTITY f.files (id INT) FORMAT csv OPTIONS (pathGlobFilter = '*.csv') LOCATION 'in';
                ENTITY r.typed (id INT);
                ENTITY r.both AS SELECT id FROM STREAM r.typed UNION ALL SELECT id FROM STREAM f.files;""");
    project.run("apply").ok();
    project.sql("INSERT INTO r.typed VALUES (2)");
    assertThat(streamsOfARun(project)).isOne();

    project.write("in/notes.txt", "text").write("in/_draft.csv", "id\n9\n");
    assertThat(streamsOfARun(project)).isZero();

    project.write("in/old.csv", "id\n3\n", "2001-01-01T00:00:00Z");
    assertThat(streamsOfARun(project)).isOne();
    project.sql("INSERT INTO r.typed VALUES (4)");
    assertThat(streamsOfARun(project)).isOne();
    assertThat(streamsOfARun(project)).isZero();
    assertThat(project.rows("SELECT id FROM r.both ORDER BY id"))
        .containsExactly("1", "2", "3", "4");
  }

  private int streamsOfARun(TestProject project) {
    project.run("run").ok();
    return started.getAndSet(0);
  }
}
