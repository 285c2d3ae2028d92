package dev.lakespec.compiler.internal.semantics.check;

import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.model.Model;
import java.util.List;

/** One validation rule. A check only reads the model, and keeps no state. */
public interface Check {
  List<Diagnostic> run(Model model);

  static List<Check> all() {
    return List.of(
        new LayerReadsCheck(),
        new ReadKindsCheck(),
        new StorableColumnsCheck(),
        new WorkingColumnsCheck(),
        new LayoutCheck(),
        new PropertiesCheck(),
        new FileSetCheck(),
        new KeysCheck(),
        new AccessCheck(),
        new PartitionsCheck(),
        new LeakCheck(),
        new PersonalColumnsCheck(),
        new MergeSourcesCheck(),
        new SinkCheck());
  }
}
