package dev.lakespec.runtime.internal.engine.spark.files;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.BadConfigurationException;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.util.HadoopStreams;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** A Parquet file, read by its own schema, one row group at a time. */
final class ParquetFile implements Stored.File, Closeable {
  private final DataFile file;
  private final ParquetFileReader reader;
  private final MessageColumnIO assembly;
  private final ParquetGroup root;
  private @Nullable RecordReader<Stored.Struct> rowGroup;
  private int nextGroup;
  private long left;

  ParquetFile(DataFile file, Configuration settings) throws IOException {
    this.file = file;
    this.reader =
        ParquetFileReader.open(
            new Input(file, settings), HadoopReadOptions.builder(settings, file.path()).build());
    MessageType whole = reader.getFileMetaData().getSchema();
    MessageType wanted =
        new MessageType(
            whole.getName(),
            whole.getFields().stream()
                .filter(field -> !file.shape().passesOver(field.getName()))
                .toList());
    reader.setRequestedSchema(wanted);
    Map<String, String> metadata = reader.getFileMetaData().getKeyValueMetaData();
    this.root = new ParquetGroup(wanted, new ParquetLeaves(file, metadata), row -> {});
    this.assembly =
        new ColumnIOFactory(reader.getFileMetaData().getCreatedBy()).getColumnIO(wanted, whole);
  }

  private record Input(DataFile file, Configuration settings) implements InputFile {
    @Override
    public long getLength() throws IOException {
      return file.storage(settings).getFileStatus(file.bytes()).getLen();
    }

    @Override
    public SeekableInputStream newStream() throws IOException {
      return HadoopStreams.wrap(file.open(settings));
    }

    /** Parquet's messages start with this. */
    @Override
    public String toString() {
      return file.path().getName();
    }
  }

  @Override
  public List<StoredType.Field> columns() {
    return root.fields();
  }

  @Override
  public Stored.@Nullable Struct next() throws IOException {
    while (rowGroup == null || left == 0) {
      PageReadStore pages = nextPages();
      if (pages == null) {
        return null;
      }
      left = pages.getRowCount();
      rowGroup = assembly.getRecordReader(pages, new Rows());
    }
    left--;
    return rowGroup.read();
  }

  private @Nullable PageReadStore nextPages() throws IOException {
    // Parquet refuses to read a row group with no rows, which some writers leave.
    List<BlockMetaData> groups = reader.getRowGroups();
    while (nextGroup < groups.size() && groups.get(nextGroup).getRowCount() == 0) {
      nextGroup++;
    }
    if (nextGroup == groups.size()) {
      return null;
    }
    try {
      return reader.readRowGroup(nextGroup++);
    } catch (BadConfigurationException noCodec) {
      throw file.fault(
          0,
          "its pages are compressed with "
              + groups.get(nextGroup - 1).getColumns().get(0).getCodec()
              + ", which Spark cannot unpack",
          "have it written with Snappy, gzip, LZ4 or zstd");
    }
  }

  private final class Rows extends RecordMaterializer<Stored.Struct> {
    @Override
    public Stored.Struct getCurrentRecord() {
      return root.struct();
    }

    @Override
    public GroupConverter getRootConverter() {
      return root;
    }
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
