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

/** A function that exists where the lake runs, but not in the Spark that checks the spec. */
public record ExternalFunction(String name, List<SqlType> parameters, SqlType result) {
  /**
   * A placeholder for a call during analysis. The placeholder has the function's result type and
   * casts each argument to its parameter's type, so Spark checks the arguments and lineage sees
   * them.
   */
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
