package dev.lakespec.compiler.internal.semantics.dialect;

import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.compiler.internal.semantics.typing.Findings;
import dev.lakespec.program.files.FileSource;
import dev.lakespec.program.sql.NormalSql;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The columns that a {@code SELECT} returns, as far as their names are known. */
final class SelectList {
  /**
   * A result column. {@code name} is null if it has none, and {@code value} if a generator or a
   * {@code *} gives it.
   */
  private record Output(
      @Nullable String name, @Nullable Tokens value, Findings.@Nullable Column copies) {}

  private final List<Findings.Column> source;
  private final List<Output> outputs = new ArrayList<>();
  private boolean opaque;

  /** {@code source} are the columns of the {@code FROM}. */
  SelectList(Tokens list, List<Findings.Column> source) {
    this.source = source;
    Operands.split(list).stream().filter(item -> item.size() > 0).forEach(this::read);
  }

  private void read(Tokens item) {
    int last = item.size() - 1;
    int before = item.previous(last);
    int star = item.isName(0) ? item.next(item.next(item.endOfDottedName(0))) : 0;
    if (item.is(star, "*") && (star == 0 || item.is(item.previous(star), "."))) {
      readStar(item, star);
    } else if (Operands.isCall(item, 0) && Catalyst.isGenerator(item.get(0).key())) {
      opaque = true;
      item.slice(item.closing(item.next(0)) + 1, item.size()).code().stream()
          .filter(token -> token.isName() && !token.is("as"))
          .forEach(token -> outputs.add(new Output(token.key(), null, null)));
    } else if (item.isName(last)
        && !item.is(last, "end")
        && (item.is(before, "as") || Operands.endsAt(item, before))) {
      Tokens value = item.slice(0, (item.is(before, "as") ? item.previous(before) : before) + 1);
      outputs.add(new Output(item.get(last).key(), value, columnOf(value).orElse(null)));
    } else {
      boolean isName = item.isName(0) && item.endOfDottedName(0) == last;
      outputs.add(
          new Output(isName ? item.get(last).key() : null, item, columnOf(item).orElse(null)));
    }
  }

  private void readStar(Tokens item, int star) {
    String table = star == 0 ? null : item.get(item.previous(item.previous(star))).key();
    Set<String> excepted = NormalSql.namesIn(item.slice(star, item.size()).text());
    List<Findings.Column> covered =
        source.stream().filter(column -> table == null || table.equals(column.table())).toList();
    opaque |= covered.isEmpty();
    covered.stream()
        .filter(column -> !excepted.contains(column.name()) && !isHidden(column.name()))
        .forEach(column -> outputs.add(new Output(column.name(), null, column)));
  }

  private static boolean isHidden(String name) {
    return name.equals(FileSource.METADATA) || name.equals(FileSource.RESCUED_DATA);
  }

  /**
   * Whether the list has a generator or the {@code *} of a struct, and so may return columns that
   * are not known here.
   */
  boolean isOpaque() {
    return opaque;
  }

  boolean returns(String name) {
    return outputs.stream().anyMatch(output -> name.equals(output.name()));
  }

  /** Whether a dotted name starts with a column of the {@code FROM}, or with one of its tables. */
  boolean isFromSource(List<String> name) {
    return isHidden(name.get(0))
        || source.stream()
            .anyMatch(
                column ->
                    column.name().equals(name.get(0))
                        || name.subList(0, name.size() - 1).contains(column.table()));
  }

  /** The column of the {@code FROM} that an expression is, if it is exactly one. */
  Optional<Findings.Column> columnOf(Tokens value) {
    if (!value.isName(0) || value.endOfDottedName(0) != value.size() - 1) {
      return Optional.empty();
    }
    List<String> name = partsOf(value);
    List<Findings.Column> found =
        source.stream()
            .filter(
                column ->
                    column.name().equals(Lists.last(name))
                        && (name.size() == 1 || name.get(name.size() - 2).equals(column.table())))
            .toList();
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }

  static List<String> partsOf(Tokens dottedName) {
    return dottedName.code().stream().filter(Token::isName).map(Token::key).toList();
  }

  /** The name under which the list already returns this value, if one names it without doubt. */
  Optional<String> nameOf(Tokens value) {
    Findings.Column column = columnOf(value).orElse(null);
    return outputs.stream()
        .filter(
            output ->
                column != null
                    ? column.equals(output.copies())
                    : output.value() != null && Operands.isSame(output.value(), value))
        .map(Output::name)
        .filter(
            name ->
                name != null
                    && outputs.stream().filter(other -> name.equals(other.name())).count() == 1)
        .findFirst();
  }

  /** The expressions in the list. */
  List<Tokens> values() {
    return outputs.stream().map(Output::value).filter(Objects::nonNull).toList();
  }
}
