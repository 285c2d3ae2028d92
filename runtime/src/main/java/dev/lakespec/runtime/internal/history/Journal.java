package dev.lakespec.runtime.internal.history;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakespec.program.names.Location;
import dev.lakespec.program.names.ObjectName;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.program.text.Json;
import dev.lakespec.program.text.Lists;
import dev.lakespec.runtime.engine.StateFiles;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The files of a lake's history: one for each {@link Entry}, named by its number and its id, and a
 * store of saved checkpoints for each table.
 */
record Journal(StateFiles files, String folder) {
  private static final Pattern NAME = Pattern.compile("(\\d{9})-(.+)\\.json");

  private List<String> names() {
    return files.namesIn(folder).stream().filter(NAME.asMatchPredicate()).toList();
  }

  private static boolean isOf(String name, String id) {
    return name.endsWith("-" + id + ".json") && name.length() == 9 + ("-" + id + ".json").length();
  }

  private Entry read(String name) {
    String file = folder + "/" + name;
    JsonNode stored =
        files
            .read(file)
            .flatMap(Json::read)
            .filter(entry -> entry.has("format"))
            .orElseThrow(
                () ->
                    new LakeFailure(
                        Location.written(file) + " is damaged",
                        "delete it, and every file beside it with a lower number; the lake can then no longer be restored to those times"));
    if (stored.path("format").asInt() > Entry.FORMAT) {
      throw LakeFailure.tooNew(Location.written(file));
    }
    return Json.value(stored, Entry.class);
  }

  /** Each entry is read only when the stream gets to it. */
  Stream<Entry> newestFirst() {
    return names().stream().sorted(Comparator.reverseOrder()).toList().stream().map(this::read);
  }

  /** The entry with this id and all later ones, oldest first. Empty if there is no such entry. */
  List<Entry> from(String id) {
    return names().stream().dropWhile(name -> !isOf(name, id)).map(this::read).toList();
  }

  /** Adds an entry, or replaces the one with its id. */
  void write(Entry entry) {
    List<String> names = names();
    long next = names.isEmpty() ? 1 : Long.parseLong(Lists.last(names).substring(0, 9)) + 1;
    files.write(
        folder
            + "/"
            + names.stream()
                .filter(name -> isOf(name, entry.id()))
                .findFirst()
                .orElse(String.format(Locale.ROOT, "%09d-%s.json", next, entry.id())),
        Json.line(Json.tree(entry)));
  }

  /** Deletes the entries from before a time, but never the last. Returns those that are kept. */
  List<Entry> keepSince(Instant time) {
    List<Entry> kept = new ArrayList<>();
    List<String> names = names();
    for (String name : names) {
      Entry entry = read(name);
      if (kept.isEmpty() && entry.time() < time.toEpochMilli() && !name.equals(Lists.last(names))) {
        files.delete(folder + "/" + name);
      } else {
        kept.add(entry);
      }
    }
    return kept;
  }

  String storeOf(ObjectName table) {
    return folder + "/checkpoints/" + table;
  }

  /** The tables that have a store. */
  List<ObjectName> stores() {
    return files.namesIn(folder + "/checkpoints").stream().map(ObjectName::parse).toList();
  }
}
