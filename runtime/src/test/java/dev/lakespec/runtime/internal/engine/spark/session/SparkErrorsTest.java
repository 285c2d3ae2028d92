package dev.lakespec.runtime.internal.engine.spark.session;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class SparkErrorsTest {
  @Test
  void aMetastoreThatDoesNotOpenSaysWhyAndKeepsItsUrlBack() {
    Exception ofHive =
        new RuntimeException(
            "Unable to instantiate org.apache.hadoop.hive.ql.metadata.SessionHiveMetaStoreClient",
            new SQLException("No suitable driver found for jdbc:x://localhost/hive?password=p"));
    assertThatThrownBy(
            () ->
                SparkErrors.run(
                    () -> {
                      throw new IllegalStateException(ofHive);
                    }))
        .hasMessage("cannot open the metastore: no suitable driver found for its URL");
  }
}
