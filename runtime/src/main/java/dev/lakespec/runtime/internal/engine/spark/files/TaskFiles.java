package dev.lakespec.runtime.internal.engine.spark.files;

import static java.util.Comparator.comparing;

import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.text.Lists;
import dev.lakespec.runtime.internal.engine.spark.session.OriginalTimes;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/**
 * The files of one Spark task, oldest first. If Spark's reader has delivered their content, it
 * waits on the executor's disk, and not in memory.
 */
final class TaskFiles implements AutoCloseable {
  /** {@code metadata} is the value of {@code _metadata}. */
  record Listed(DataFile file, String uri, long size, Instant modified, Row metadata) {}

  private final List<Listed> files = new ArrayList<>();
  private final List<File> spooled = new ArrayList<>();

  /** Each row of the listing is a file's {@code _metadata}, and then perhaps its content. */
  void add(Iterator<Row> listing, FileShape shape, Configuration settings) throws IOException {
    while (listing.hasNext()) {
      Row row = listing.next();
      Row metadata = row.getStruct(0);
      String uri = metadata.getAs("file_path");
      DataFile file = DataFile.of(shape, uri);
      @Nullable Object[] values = CollectionConverters.asJava(metadata.toSeq()).toArray();
      int time = metadata.fieldIndex("file_modification_time");
      Instant modified =
          (shape.isOn(FileSource.COPIES)
                  ? OriginalTimes.of(file.path(), file.storage(settings))
                  : Optional.<Instant>empty())
              .orElse(metadata.getAs(time));
      values[time] = modified;
      files.add(
          new Listed(
              row.size() == 1 ? file : new DataFile(shape, file.path(), spool(row.getAs(1))),
              uri,
              metadata.<Long>getAs("file_size"),
              modified,
              RowFactory.create(values)));
    }
    files.sort(comparing(Listed::modified).thenComparing(Listed::uri));
  }

  private Path spool(byte[] content) throws IOException {
    spooled.add(Files.createTempFile("lakespec", null).toFile());
    Files.write(Lists.last(spooled).toPath(), content);
    return new Path(Lists.last(spooled).toURI());
  }

  Iterator<Listed> iterator() {
    return files.iterator();
  }

  @Override
  public void close() {
    spooled.forEach(FileUtils::deleteQuietly);
  }
}
