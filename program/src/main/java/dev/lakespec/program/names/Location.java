package dev.lakespec.program.names;

import dev.lakespec.program.Unstable;
import dev.lakespec.program.sql.Quote;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Locations are URIs, absolute paths, or paths that start with {@link Quote#PROJECT_FOLDER}. */
@Unstable
public final class Location {
  private static final Pattern URI_START =
      Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*:(//[^/]*|(?=/))");

  private Location() {}

  public static boolean isAbsolute(String path) {
    return path.startsWith("/") || URI_START.matcher(path).lookingAt();
  }

  public static boolean isOnLocalDisk(String location) {
    return folder(location).startsWith("/") || !isAbsolute(location);
  }

  /** Whether a location lies in a volume of Unity Catalog. */
  public static boolean isInVolume(String location) {
    return folder(location).matches("(?s)(dbfs:/*)?/Volumes/.*");
  }

  /**
   * The normalized location for a path from a spec or a mark. A relative path starts at the project
   * folder.
   */
  public static String of(String path) {
    Matcher uri = URI_START.matcher(path);
    if (uri.lookingAt()) {
      return join(uri.group(), path.substring(uri.end()));
    }
    return join(path.startsWith("/") ? "" : Quote.PROJECT_FOLDER, path);
  }

  /** The inverse of {@link #of}: the location as it would be written in a spec. */
  public static String written(String location) {
    return location.equals(Quote.PROJECT_FOLDER)
        ? "."
        : location.replace(Quote.PROJECT_FOLDER + "/", "");
  }

  /** The location with {@link Quote#PROJECT_FOLDER} replaced by the real project folder. */
  public static String bound(String location, String projectFolder) {
    return location.startsWith(Quote.PROJECT_FOLDER)
        ? projectFolder + location.substring(Quote.PROJECT_FOLDER.length())
        : location;
  }

  /**
   * The location as a message shows it: relative to the project folder, if it is inside that
   * folder.
   */
  public static String shown(String location, String projectFolder) {
    return written(location).replaceFirst("^file:/+", "/").replace(projectFolder + "/", "");
  }

  public static String join(String start, String path) {
    Deque<String> folders = new ArrayDeque<>();
    for (String folder : path.split("/", -1)) {
      if (folder.equals("..") && !folders.isEmpty() && !folders.getLast().equals("..")) {
        folders.removeLast();
      } else if (!folder.isEmpty() && !folder.equals(".")) {
        folders.addLast(folder);
      }
    }
    return folders.isEmpty() ? start : start + "/" + String.join("/", folders);
  }

  /** Whether two locations are equal, or {@code inner} lies below {@code outer}. */
  public static boolean contains(String outer, String inner) {
    String start = folder(outer);
    String whole = folder(inner);
    return whole.startsWith(start) && !whole.startsWith("../", start.length());
  }

  /**
   * Escapes brackets and other glob characters in a path, because Spark reads every path as a glob
   * pattern.
   */
  public static String asGlob(String path) {
    return path.replaceAll("[\\[\\]{}*?\\\\]", "\\\\$0");
  }

  /**
   * The location with a trailing slash and without a {@code file:} scheme. In this form, a folder
   * sorts directly before everything inside it.
   */
  public static String folder(String location) {
    String path =
        location.startsWith("file:")
            ? location.substring(
                location.startsWith("file:///") ? "file://".length() : "file:".length())
            : location;
    return path.endsWith("/") ? path : path + "/";
  }
}
