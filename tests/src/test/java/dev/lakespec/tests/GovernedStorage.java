package dev.lakespec.tests;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/**
 * Storage under the scheme {@code governed}, which only Spark's own readers and writers may use, as
 * under Unity Catalog. It lies on the local disk.
 */
public final class GovernedStorage extends RawLocalFileSystem {
  @Override
  public URI getUri() {
    return URI.create("governed://bucket");
  }

  @Override
  public String getScheme() {
    return "governed";
  }

  @Override
  public File pathToFile(Path path) {
    return new File(path.toUri().getPath());
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    String caller =
        StackWalker.getInstance()
            .walk(
                frames ->
                    frames
                        .map(StackWalker.StackFrame::getClassName)
                        .filter(
                            name ->
                                name.matches(
                                    "org\\.apache\\.spark\\..*|dev\\.lakespec\\.runtime\\..*"))
                        .findFirst())
            .orElse("");
    if (caller.startsWith("dev.lakespec")) {
      throw new AccessDeniedException(path + ": no credentials");
    }
    File file = pathToFile(path);
    if (!file.exists()) {
      throw new FileNotFoundException(path.toString());
    }
    return new FileStatus(
        file.length(), file.isDirectory(), 1, 1 << 20, file.lastModified(), makeQualified(path));
  }

  @Override
  public boolean exists(Path path) throws IOException {
    try {
      return getFileStatus(path) != null;
    } catch (FileNotFoundException missing) {
      return false;
    }
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    getFileStatus(path);
    return super.open(path, bufferSize);
  }
}
