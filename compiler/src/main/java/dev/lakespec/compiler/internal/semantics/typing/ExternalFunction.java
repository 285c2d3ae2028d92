package dev.lakespec.compiler.internal.semantics.typing;

import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.types.SqlType;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CreateStruct$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import scala.Option;

/** A function that the engine has and this Spark lacks. */
public record ExternalFunction(String name, List<SqlType> parameters, SqlType result) {
  /** An expression that has the type of a call, and uses its arguments as the call would. */
  Expression standIn(List<Expression> arguments) {
    if (arguments.size() != parameters.size()) {
      throw new IllegalArgumentException(
          "`"
              + name
              + "` takes "
              + Display.count(parameters.size(), "argument")
              + ", not "
              + arguments.size());
    }
    List<Expression> typed =
        IntStream.range(0, arguments.size())
            .<Expression>mapToObj(
                at ->
                    new Cast(
                        arguments.get(at), SparkTypes.toSpark(parameters.get(at)), Option.empty()))
            .toList();
    Expression value = Literal$.MODULE$.create(null, SparkTypes.toSpark(result));
    return new If(new IsNull(CreateStruct$.MODULE$.apply(Catalyst.seq(typed))), value, value);
  }
}
