package dev.lakespec.runtime.internal.run;

import dev.lakespec.program.load.Flow;
import dev.lakespec.program.result.LakeFailure;
import dev.lakespec.runtime.engine.Notices;
import java.util.ArrayList;
import java.util.List;

/** Collects the notes and warnings of one entity for its {@link Outcome}. */
final class NoticeList implements Notices {
  private final List<String> notes = new ArrayList<>();
  private final List<LakeFailure> warnings = new ArrayList<>();

  private final Flow flow;
  private final WayBack wayBack;

  NoticeList(Flow flow, WayBack wayBack) {
    this.flow = flow;
    this.wayBack = wayBack;
  }

  @Override
  public void warnOfChangedFiles(List<String> files, LakeFailure warning) {
    warn(
        wayBack
            .from(flow, files)
            .map(
                command ->
                    warning.suggesting(
                        "to load what is there now in place of the old rows, run `"
                            + command
                            + "`, and then `lakespec run`"))
            .orElse(warning));
  }

  @Override
  public void note(String text) {
    notes.add(text);
  }

  @Override
  public void warn(LakeFailure warning) {
    warnings.add(warning);
  }

  List<String> notes() {
    return List.copyOf(notes);
  }

  List<LakeFailure> warnings() {
    return List.copyOf(warnings);
  }
}
