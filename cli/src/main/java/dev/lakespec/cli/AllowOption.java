package dev.lakespec.cli;

import dev.lakespec.program.plan.Consent;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.text.Suggestions;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The {@code --allow} option. */
final class AllowOption {
  @Option(
      names = "--allow",
      paramLabel = "KIND[:SELECTOR]",
      split = ",",
      description = "Consent to rewrite, relocate or data-loss, everywhere or for some entities.")
  List<String> grants = new ArrayList<>();

  /** The grants. Fails if a grant names an unknown kind of consent. */
  String[] grants(ProjectCommand command) {
    for (String grant : grants) {
      String kind = Name.key(grant).replaceFirst(":.+", "");
      if (!Consent.KINDS.contains(kind)) {
        throw command.wrongUsage(
            "`"
                + kind
                + "` is not a kind of consent; "
                + Suggestions.didYouMean(
                    kind, Consent.KINDS, "use " + Suggestions.oneOf(Consent.KINDS)));
      }
    }
    return grants.toArray(String[]::new);
  }
}
