package dev.lakespec.runtime.internal.engine.spark;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFs;
import org.apache.hadoop.fs.DelegateToFileSystem;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Hadoop's local file system, changed to start no subprocesses. Without its native library, Hadoop
 * starts {@code chmod}, {@code readlink} or {@code ls} for every file, about a dozen times for each
 * commit.
 */
public final class LocalDisk extends LocalFileSystem {
  public static final Map<String, String> SETTINGS =
      Map.of(
          "spark.hadoop.fs.file.impl", LocalDisk.class.getName(),
          "spark.hadoop.fs.AbstractFileSystem.file.impl", ForFileContext.class.getName());

  public LocalDisk() {
    super(new Raw());
  }

  /**
   * Builds the path as a whole, because Hadoop mistakes a file name with a colon, as in a time of
   * day, for a URI with a scheme.
   */
  @Override
  public Path getChecksumFile(Path file) {
    return new Path(file.getParent() + "/." + file.getName() + ".crc");
  }

  private static final class Raw extends RawLocalFileSystem {
    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
      try {
        Files.setPosixFilePermissions(
            pathToFile(path).toPath(),
            PosixFilePermissions.fromString(
                permission.getUserAction().SYMBOL
                    + permission.getGroupAction().SYMBOL
                    + permission.getOtherAction().SYMBOL));
      } catch (UnsupportedOperationException notPosix) {
        super.setPermission(path, permission);
      }
    }

    @Override
    public FileStatus getFileLinkStatus(Path path) throws IOException {
      return Files.isSymbolicLink(pathToFile(path).toPath())
          ? super.getFileLinkStatus(path)
          : getFileStatus(path);
    }
  }

  /**
   * The same file system for Hadoop's {@code FileContext} API, through which commits and
   * checkpoints are written.
   */
  public static final class ForFileContext extends ChecksumFs {
    public ForFileContext(URI uri, Configuration settings) throws IOException, URISyntaxException {
      super(
          new DelegateToFileSystem(
              URI.create("file:///"), new Raw(), settings, uri.getScheme(), false) {
            @Override
            public boolean isValidName(String name) {
              return true;
            }
          });
    }
  }
}
