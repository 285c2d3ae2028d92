package dev.lakespec.runtime.internal.engine.spark.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;

/** Files and folders on whichever storage a path names. */
public final class Folders {
  private final org.apache.hadoop.conf.Configuration settings;

  public Folders(SparkStatements spark) {
    this.settings = spark.storageSettings();
  }

  private FileSystem storageOf(Path path) throws IOException {
    return path.getFileSystem(settings);
  }

  public boolean exists(Path path) throws IOException {
    return storageOf(path).exists(path);
  }

  public void delete(Path path) throws IOException {
    Lease.requireNotLost();
    storageOf(path).delete(path, true);
  }

  public InputStream open(Path file) throws IOException {
    return storageOf(file).open(file);
  }

  public Optional<String> read(Path file) throws IOException {
    if (!exists(file)) {
      return Optional.empty();
    }
    try (InputStream content = open(file)) {
      return Optional.of(new String(content.readAllBytes(), UTF_8));
    }
  }

  /** Writes a file so that a crash never leaves half of the text. */
  public void write(Path file, String text) throws IOException {
    Lease.requireNotLost();
    // An object store shows a file only once it is whole, and refuses a rename onto an existing
    // file.
    boolean isAtomic =
        storageOf(file).hasPathCapability(file, CommonPathCapabilities.ABORTABLE_STREAM);
    Path draft = isAtomic ? file : draftOf(file);
    try (OutputStream content = storageOf(draft).create(draft)) {
      content.write(text.getBytes(UTF_8));
    }
    if (!isAtomic && !replaces(draft, file)) {
      delete(file);
      rename(draft, file);
    }
  }

  /** File systems refuse a rename onto an existing file in two ways. */
  private boolean replaces(Path draft, Path file) throws IOException {
    try {
      return storageOf(file).rename(draft, file);
    } catch (FileAlreadyExistsException refused) {
      return false;
    }
  }

  /** Copies a file atomically: the copy appears complete or not at all. */
  public void copyAtOnce(FileStatus original, Path copy) throws IOException {
    copyFile(original, draftOf(copy));
    rename(draftOf(copy), copy);
  }

  /**
   * Like {@link #copyAtOnce}, and {@link OriginalTimes} then gives the original's modification time
   * for the copy.
   */
  public void copyWithTime(FileStatus original, Path copy) throws IOException {
    copyFile(original, draftOf(copy));
    if (storageOf(copy).getFileStatus(draftOf(copy)).getModificationTime()
            != original.getModificationTime()
        || storageOf(copy).hasPathCapability(copy, CommonPathCapabilities.ABORTABLE_STREAM)) {
      write(
          OriginalTimes.noteOf(copy),
          Instant.ofEpochMilli(original.getModificationTime()).toString());
    }
    rename(draftOf(copy), copy);
  }

  /**
   * Removes what an interrupted copy has left, since a rename on an object store copies and then
   * deletes.
   */
  public void deleteDraftOf(Path copy) throws IOException {
    delete(draftOf(copy));
  }

  /** Copies a file, with its modification time. */
  public void copyFile(Path original, Path copy) throws IOException {
    copyFile(storageOf(original).getFileStatus(original), copy);
  }

  private void copyFile(FileStatus original, Path copy) throws IOException {
    Lease.requireNotLost();
    FileUtil.copy(
        storageOf(original.getPath()),
        original.getPath(),
        storageOf(copy),
        copy,
        false,
        true,
        settings);
    storageOf(copy).setTimes(copy, original.getModificationTime(), -1);
  }

  private static Path draftOf(Path file) {
    return new Path(file.getParent() + "/." + file.getName() + ".draft");
  }

  /** Returns the files at any depth, keyed by their paths relative to the folder. */
  public SortedMap<String, FileStatus> filesIn(Path folder) throws IOException {
    return filesIn(folder, any -> false);
  }

  /**
   * Like {@link #filesIn(Path)}, but skips each file or folder whose name matches {@code
   * passedOver}.
   */
  public SortedMap<String, FileStatus> filesIn(Path folder, Predicate<String> passedOver)
      throws IOException {
    SortedMap<String, FileStatus> files = new TreeMap<>();
    for (FileStatus entry :
        exists(folder) ? storageOf(folder).listStatus(folder) : new FileStatus[0]) {
      String name = entry.getPath().getName();
      if (passedOver.test(name)) {
        continue;
      }
      if (entry.isFile()) {
        files.put(name, entry);
      } else {
        filesIn(entry.getPath(), passedOver)
            .forEach((inner, file) -> files.put(name + "/" + inner, file));
      }
    }
    return files;
  }

  /** The names of the files and folders directly in a folder, sorted. */
  public List<String> namesIn(Path folder) throws IOException {
    return Arrays.stream(exists(folder) ? storageOf(folder).listStatus(folder) : new FileStatus[0])
        .map(entry -> entry.getPath().getName())
        .sorted()
        .toList();
  }

  public List<Path> foldersIn(Path folder) throws IOException {
    return Arrays.stream(exists(folder) ? storageOf(folder).listStatus(folder) : new FileStatus[0])
        .filter(FileStatus::isDirectory)
        .map(FileStatus::getPath)
        .sorted()
        .toList();
  }

  /**
   * Copies the chosen files, with their modification times. A file is skipped if a copy of the same
   * length exists.
   */
  public void copy(Path from, Path to, Predicate<String> chosen) throws IOException {
    Map<String, FileStatus> present = filesIn(to);
    for (Map.Entry<String, FileStatus> entry : filesIn(from).entrySet()) {
      FileStatus file = entry.getValue();
      FileStatus earlier = present.get(entry.getKey());
      if (chosen.test(entry.getKey()) && (earlier == null || earlier.getLen() != file.getLen())) {
        Path copy = new Path(to + "/" + entry.getKey());
        try {
          copyFile(file, copy);
        } catch (FileNotFoundException | org.apache.hadoop.fs.ChecksumException inFlux) {
          // A writer is still changing this file, so skip it. The caller verifies afterwards that
          // every file it needs was copied.
          delete(copy);
        }
      }
    }
  }

  /**
   * Moves a folder by copying it. An object store deletes a folder file by file, so a marker beside
   * {@code from} says when {@code to} is complete. An interrupted move can then be run again.
   */
  public void move(Path from, Path to) throws IOException {
    Path marker = from.suffix(".moved");
    if (exists(from) && !from.equals(to)) {
      if (!(exists(marker)
          && storageOf(marker).getFileStatus(marker).isFile()
          && read(marker).equals(Optional.of(to.toString())))) {
        delete(marker);
        delete(to);
        copy(from, to, name -> true);
        if (!filesIn(to).keySet().equals(filesIn(from).keySet())) {
          throw new IOException("could not copy all of " + from);
        }
        write(marker, to.toString());
      }
      delete(from);
    }
    delete(marker);
  }

  private void rename(Path from, Path to) throws IOException {
    Lease.requireNotLost();
    if (!storageOf(from).rename(from, to)) {
      throw new IOException("could not rename " + from);
    }
  }
}
