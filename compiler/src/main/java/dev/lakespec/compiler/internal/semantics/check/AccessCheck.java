package dev.lakespec.compiler.internal.semantics.check;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.model.Entity;
import dev.lakespec.compiler.model.Model;
import dev.lakespec.compiler.syntax.Grant;
import dev.lakespec.compiler.syntax.Setting;
import dev.lakespec.program.load.EntityKind;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.List;

/** Checks that Unity Catalog would accept the grants and tags. */
final class AccessCheck implements Check {
  private static final int MAX_TAGS = 50;
  private static final List<String> ON_VIEWS =
      List.of("SELECT", "APPLY TAG", "MANAGE", "ALL PRIVILEGES");
  private static final List<String> ON_TABLES =
      Lists.concat(ON_VIEWS, List.of("MODIFY", "REFRESH"));
  private static final List<String> ON_SCHEMAS =
      Lists.concat(
          ON_TABLES,
          List.of(
              "USE SCHEMA",
              "CREATE TABLE",
              "CREATE MATERIALIZED VIEW",
              "CREATE FUNCTION",
              "CREATE MODEL",
              "CREATE VOLUME",
              "EXECUTE",
              "READ VOLUME",
              "WRITE VOLUME",
              "EXTERNAL USE SCHEMA"));

  @Override
  public List<Diagnostic> run(Model model) {
    List<Diagnostic> found = new ArrayList<>();
    model.layers().forEach(layer -> checkGrants(layer.grants(), "a layer", ON_SCHEMAS, found));
    for (Entity entity : model.entities().values()) {
      boolean view = entity.kind() == EntityKind.VIEW || entity.isFlagged();
      checkGrants(
          entity.access().grants(),
          view ? "a view" : "a table",
          view ? ON_VIEWS : ON_TABLES,
          found);
      for (List<Setting> tags :
          Lists.plus(List.copyOf(entity.access().columnTags().values()), entity.access().tags())) {
        if (tags.size() > MAX_TAGS) {
          found.add(
              Code.PROPERTY.at(
                  tags.get(MAX_TAGS).key().span(),
                  "Unity Catalog takes " + MAX_TAGS + " tags on one object",
                  "remove some"));
        }
        tags.stream()
            .map(Setting::key)
            .filter(
                key ->
                    !key.value().matches("[^.,=/:-]{1,255}")
                        || !key.value().equals(key.value().strip()))
            .forEach(
                key ->
                    found.add(
                        Code.PROPERTY.at(
                            key.span(),
                            "`" + key.value() + "` cannot be the key of a tag",
                            "use at most 255 characters, none of `. , - = / :`, and no space at either end")));
      }
    }
    return found;
  }

  private static void checkGrants(
      List<Grant> grants, String object, List<String> allowed, List<Diagnostic> found) {
    grants.stream()
        .flatMap(grant -> grant.privileges().stream())
        .filter(privilege -> !allowed.contains(privilege.text()))
        .forEach(
            privilege ->
                found.add(
                    Diagnostic.notOneOf(
                        privilege.span(), "a privilege on " + object, privilege.text(), allowed)));
  }
}
