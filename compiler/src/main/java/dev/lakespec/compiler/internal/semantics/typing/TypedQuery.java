package dev.lakespec.compiler.internal.semantics.typing;

import static java.util.stream.Collectors.toMap;

import dev.lakespec.compiler.internal.cache.Decoder;
import dev.lakespec.compiler.internal.cache.Encoder;
import dev.lakespec.compiler.internal.semantics.catalyst.SqlErrors;
import dev.lakespec.compiler.internal.semantics.plain.PlainTyper;
import dev.lakespec.compiler.model.Origin;
import dev.lakespec.compiler.model.Uses;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.types.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The result of analyzing a query, in the form that is cached. Positions are token indexes, so the
 * result stays valid when the query moves within the spec.
 *
 * @param rescued the dotted names of the file sets whose {@code _rescued_data} the query uses
 */
record TypedQuery(
    List<Item> items,
    boolean keepsState,
    Set<String> rescued,
    boolean castsRelativeTime,
    Uses uses) {
  /** One column of the result. {@code place} is null if no tokens correspond to the column. */
  record Item(
      Column column, SqlErrors.@Nullable Range place, Typer.Naming naming, List<Origin> origins) {}

  static TypedQuery of(PlainTyper.Result plain) {
    List<Item> items = new ArrayList<>();
    for (PlainTyper.Output output : plain.outputs()) {
      items.add(
          new Item(
              output.column(),
              new SqlErrors.Range(output.first(), output.last()),
              Typer.Naming.GIVEN,
              plain.trace().columns().get(items.size())));
    }
    return new TypedQuery(items, false, Set.of(), false, plain.trace().uses());
  }

  Typer.Result in(Tokens sql) {
    return new Typer.Result(
        items.stream()
            .map(
                item ->
                    new Typer.Output(
                        item.column(),
                        item.place() == null
                            ? sql.span()
                            : sql.span(item.place().first(), item.place().last()),
                        item.naming(),
                        item.origins()))
            .toList(),
        keepsState,
        rescued,
        castsRelativeTime,
        uses);
  }

  void write(Encoder out) {
    out.list(
        items,
        item -> {
          out.text(item.column().name()).type(item.column().type()).flag(item.place() != null);
          if (item.place() != null) {
            out.number(item.place().first()).number(item.place().last());
          }
          out.text(item.naming().name()).list(item.origins(), origin -> write(origin, out));
        });
    out.flag(keepsState)
        .texts(rescued)
        .flag(castsRelativeTime)
        .list(uses.conditions(), each -> write(each.origin(), out.text(each.role().name())))
        .list(
            uses.countedRows().entrySet(), each -> out.text(each.getKey()).texts(each.getValue()));
  }

  private static void write(Origin origin, Encoder out) {
    out.text(origin.table())
        .text(origin.column())
        .texts(origin.field())
        .texts(origin.into())
        .text(origin.way().name());
  }

  static TypedQuery read(Decoder in) {
    return new TypedQuery(
        in.list(
            () ->
                new Item(
                    Column.of(in.text(), in.type()),
                    in.flag() ? new SqlErrors.Range(in.integer(), in.integer()) : null,
                    Typer.Naming.valueOf(in.text()),
                    in.list(() -> readOrigin(in)))),
        in.flag(),
        Set.copyOf(in.texts()),
        in.flag(),
        new Uses(
            in.list(() -> new Uses.Condition(Uses.Role.valueOf(in.text()), readOrigin(in))),
            in.list(() -> Map.entry(in.text(), in.texts())).stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue))));
  }

  private static Origin readOrigin(Decoder in) {
    return new Origin(in.text(), in.text(), in.texts(), in.texts(), Origin.Way.valueOf(in.text()));
  }
}
