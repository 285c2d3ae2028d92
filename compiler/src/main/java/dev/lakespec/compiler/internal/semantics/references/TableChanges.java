package dev.lakespec.compiler.internal.semantics.references;

import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.sql.Quote;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.sql.Tokens;
import dev.lakespec.program.text.Lists;
import java.util.List;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableValuedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.types.StringType;

/**
 * Delta's table function {@code table_changes('table', start [, end])}, which reads a range of a
 * change feed.
 */
public final class TableChanges {
  static final String NAME = "table_changes";

  private TableChanges() {}

  public static boolean isCall(TreeNode<?> node) {
    return node instanceof UnresolvedTableValuedFunction call
        && Name.key(String.join(".", Catalyst.list(call.name()))).equals(NAME);
  }

  /** The name of the table, or no parts unless the first argument is a name in quotes. */
  public static List<String> tableOf(UnresolvedTableValuedFunction call) {
    if (!(call.functionArgs().nonEmpty()
        && call.functionArgs().head() instanceof Literal text
        && text.dataType() instanceof StringType)) {
      return List.of();
    }
    Tokens name = SqlScanner.tokens(text.toString()).trimmed();
    return name.isName(0) && name.endOfDottedName(0) == name.size() - 1
        ? name.code().stream()
            .filter(Token::isName)
            .map(part -> Quote.nameValue(part.text()))
            .toList()
        : List.of();
  }

  /** Whether Delta takes the arguments: a name, and one or two versions or times. */
  static boolean isValid(UnresolvedTableValuedFunction call) {
    List<Expression> arguments = Catalyst.list(call.functionArgs());
    return !tableOf(call).isEmpty()
        && (arguments.size() == 2 || arguments.size() == 3)
        && Lists.from(arguments, 1).stream()
            .allMatch(
                bound ->
                    bound instanceof Literal value
                        && value.value() != null
                        && value.dataType().typeName().matches("integer|long|string|timestamp"));
  }
}
