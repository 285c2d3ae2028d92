package dev.lakespec.cli;

import dev.lakespec.compiler.internal.diagnostic.Suggestions;
import dev.lakespec.compiler.internal.plan.Consent;
import dev.lakespec.compiler.internal.project.Deployment;
import dev.lakespec.compiler.internal.text.Name;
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

  Consent consent(ProjectCommand command, Deployment deployment) {
    for (String grant : grants) {
      String kind = Name.key(grant).replaceFirst(":.+", "");
      if (!Consent.KINDS.contains(kind)) {
        throw command.wrongUsage(
            "`"
                + kind
                + "` is no kind of consent; "
                + Suggestions.didYouMean(
                    kind, Consent.KINDS, "use " + Suggestions.oneOf(Consent.KINDS)));
      }
    }
    return new Consent(grants, deployment.placement());
  }
}
