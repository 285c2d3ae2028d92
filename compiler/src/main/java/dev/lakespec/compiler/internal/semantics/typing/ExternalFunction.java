package dev.lakespec.compiler.internal.semantics.typing;

import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.internal.semantics.catalyst.Catalyst;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.types.SqlType;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CreateStruct$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.types.DataType;
import scala.Option;

/** A function that exists where the lake runs, but not in the Spark that checks the spec. */
public record ExternalFunction(String name, List<Form> forms) {
  /** The types of one way to call the function. */
  public record Form(List<SqlType> parameters, SqlType result) {}

  public ExternalFunction(String name, List<SqlType> parameters, SqlType result) {
    this(name, List.of(new Form(parameters, result)));
  }

  /**
   * A quick test that is never false for SQL that calls the function. {@code sql} is in lower case.
   */
  boolean mayBeCalledIn(String sql) {
    return sql.contains("`") || sql.contains(name.substring(name.lastIndexOf('.') + 1));
  }

  /** The types in all forms. */
  List<SqlType> types() {
    return forms.stream()
        .flatMap(form -> Lists.plus(form.parameters(), form.result()).stream())
        .toList();
  }

  /**
   * A placeholder for a call during analysis. The placeholder has the function's result type and
   * casts each argument to its parameter's type, so Spark checks the arguments and lineage sees
   * them. Of several forms, the first is taken whose first parameter has the type of the first
   * argument.
   */
  Expression standIn(List<Expression> arguments) {
    List<Form> fitting =
        forms.stream().filter(form -> form.parameters().size() == arguments.size()).toList();
    if (fitting.isEmpty()) {
      List<Integer> counts =
          forms.stream().map(form -> form.parameters().size()).distinct().toList();
      throw new IllegalArgumentException(
          "`"
              + name
              + "` takes "
              + counts.stream()
                  .limit(counts.size() - 1L)
                  .map(count -> count + " or ")
                  .collect(joining())
              + Display.count(Lists.last(counts), "argument")
              + ", not "
              + arguments.size());
    }
    Form form =
        fitting.stream()
            .filter(
                each ->
                    !arguments.isEmpty()
                        && DataType.equalsIgnoreNullability(
                            SparkTypes.toSpark(each.parameters().get(0)),
                            arguments.get(0).dataType()))
            .findFirst()
            .orElse(fitting.get(0));
    List<Expression> typed =
        IntStream.range(0, arguments.size())
            .<Expression>mapToObj(
                at ->
                    new Cast(
                        arguments.get(at),
                        SparkTypes.toSpark(form.parameters().get(at)),
                        Option.empty()))
            .toList();
    Expression value = Literal$.MODULE$.create(null, SparkTypes.toSpark(form.result()));
    return new If(new IsNull(CreateStruct$.MODULE$.apply(Catalyst.seq(typed))), value, value);
  }
}
