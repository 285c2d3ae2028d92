package dev.lakespec.compiler.diagnostic;

import dev.lakespec.program.source.Span;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The diagnostic codes. A code's number never changes its meaning. {@code lakespec explain} prints
 * each code's explanation.
 */
public enum Code {
  ENCODING(
      101,
      "Spec files are UTF-8, with or without a byte order mark. Save the file in that encoding."),
  SYNTAX(
      102,
      "The statement does not follow the grammar of the language. The message says what could stand there."),
  MISSING_SEMICOLON(
      103, "Every statement ends with `;`. Only the last one of a file may leave it out."),
  UNCLOSED(
      104,
      "A string, a backquoted name, a comment or a parenthesis is opened and never closed, or closed and never opened."),
  REPEATED(
      105,
      "Each clause of a statement, option of a column and key of a list is given once. Keep one of the two."),
  LIMIT(
      106,
      "A file may hold 16 MiB, a project 100,000 entities, an entity 10,000 columns, and an expanded macro 1 MiB. Nesting goes 200 deep, and a chain of operators 1,000 long. Past a limit the compiler stops at once."),
  DUPLICATE(
      201,
      "Two declarations have the same name. Names ignore letter case, and an entity also reserves the names of its companion tables: `<entity>_error`, `<entity>_input` and `<entity>_events`."),
  INVALID_NAME(
      202,
      "Names of lakes, environments, layers, sources and entities are ASCII letters, digits and `_`, and start with no digit. Entities are named `layer.name`. A column name may be any text that does not contain `${`."),
  UNKNOWN_NAME(
      203,
      "Nothing of this name is declared: no such library, layer or source, or no such column in the entity."),
  INVALID_VALUE(
      204, "The clause or setting takes one of a few values, or a value of a certain form."),
  ENVIRONMENT(
      205,
      "An environment has a key that does not exist, lacks one that it needs, or has a Spark setting that holds a secret or would change what queries mean."),
  MISSING_LAKE(
      206,
      "A project with any environment but `local` needs `LAKE name;`. That name is stored as a mark on each of its tables, so that a project never mistakes another project's tables for its own."),
  MACRO(
      207,
      "A macro takes exactly its parameters, may not call itself, and may not have the name of a built-in function."),
  TEMPLATE(
      208,
      "USE writes out the statements of a TEMPLATE, with an argument in the place of each `{parameter}`. It needs one argument for each parameter: a name, a literal, or any tokens in parentheses. A template may use others, but not itself. `lakespec expand` prints the result."),
  LIKE(
      209,
      "The item `LIKE x` stands for the columns and constraints of the group x, or for the columns that the entity x lists. A group cannot have the name of a type, because `like STRING` is a column."),
  TEST(
      210,
      "A TEST gives rows to some tables, runs the loads between them and the tables that it expects, and compares the rows. Each step must name a table of the project, and its rows must fit that table's columns."),
  UNGIVEN_COLUMN(
      211,
      "A column that a GIVEN leaves out is NULL. A filter or a join on that column then drops every row, and the test may pass for the wrong reason. List the column, or put `-- lakespec: allow LS0211` above the test."),

  CONNECTION(
      212,
      "A CONNECTION has the settings of Kafka's clients, under Kafka's own names, and needs `bootstrap.servers`. A password or the like is never written in a spec: `SECRET 'scope/key'` names it."),
  SINK(
      213,
      "A SINK appends the rows of a streamed query to a topic or to an EXTERNAL Delta table. For a topic, the query gives `value`, and may give `key`, `headers` and `partition`. For a table, it gives columns of that table. A sink cannot write to what it reads."),
  LAYER_READS(
      301,
      "The READS clause of a layer lists the layers that its queries may read. Read from one of those, or declare the layer again with a longer list: `LAYER curated READS (raw, enriched, curated);`."),
  UNKNOWN_TABLE(
      302,
      "A query reads something that the project does not declare. A bare name means the query's own layer. A table that others own is declared with EXTERNAL."),
  CYCLE(
      303,
      "Entities are loaded in the order in which they read each other, so none may read itself, directly or through others."),
  STREAM(
      304,
      "STREAM reads each new row of a file set or an append-only table once. A recomputed or merged entity changes its rows, so it is streamed `WITH (readChangeFeed = true)` or `WITH (skipChangeCommits = true)`. A view cannot be streamed, and Spark cannot run every query on a stream."),

  SQL_SYNTAX(
      401,
      "Spark's parser refuses this query or expression. The dialect is Spark SQL 4.1, with Databricks' QUALIFY, JSON paths and `?::`."),
  UNKNOWN_COLUMN(
      402, "The query or expression uses a column or field that its input does not have."),
  UNKNOWN_FUNCTION(
      403,
      "The function is neither built into Spark 4.1 nor a macro of the project or of an imported library."),
  SQL_ANALYSIS(
      404,
      "Spark's analyzer refuses this query or expression, as it would on a cluster. Queries are checked in ANSI mode."),
  EXPRESSION(
      405,
      "The expression is valid SQL, but not in this place. A condition is a BOOLEAN over one row, a default is a constant, and Delta allows only some functions in a generated column."),

  CONTRACT(
      501,
      "Listed columns are a contract with the query. They match by name; none may be missing or left over, and each type must widen without loss, unless CONFORM converts it."),
  COLUMN(
      502,
      "Delta cannot store this column: it has no name, a name that needs column mapping, or a type that Delta does not have."),
  TYPE(503, "This is not a type of Spark SQL."),
  CLAUSES(
      504,
      "The clause excludes another one, needs another one, or means nothing on this kind of entity."),
  LAYOUT(505, "Delta cannot partition or cluster the table by these columns."),
  PROPERTY(
      506,
      "The table property or file option is unknown, reserved, or has a value that the engine would refuse."),

  HINT(
      507,
      "RENAMED FROM gives an old name that the spec no longer uses, and no two entities or columns of a table may give the same old name. BACKFILL FROM names the type that the column had before."),

  KEY(
      508,
      "The columns of a key, of MERGE BY or of SEQUENCE BY must exist, once each, and have types that can be compared. The query must return the columns that a merge names, and the table must store the merge's key."),
  MERGE_SOURCE(
      509,
      "A merge deletes a row only when it gets a delete event. A source that is delivered whole just omits deleted rows, so the merge keeps them. The change feed of a recomputed entity has the opposite problem: each run reports every row as deleted and inserted again. If that is what you want, put `-- lakespec: allow LS0509` above the statement."),
  SMALL_PARTITIONS(
      510,
      "Each partition is a folder, and is worthwhile only from about 256 MB of data. Partitioning by a timestamp or a key makes a folder for nearly every row. Partition by a date, or use CLUSTER BY. If the column has few values after all, put `-- lakespec: allow LS0510` above the statement."),
  REFRESH(
      511,
      "REFRESH BY replaces only the rows that a change can reach, and must give the same table as a whole recompute. So a filter on its columns must reach every read of at least one table with a change feed, and nothing may depend on the clock, on random values or on an external function."),
  PATH_VARIABLE(
      601,
      "A path template uses a variable that has no value here. Variables come from the entity's clauses, from what it reads, and from the `var.` keys of the environment."),
  PATH_CLASH(
      602,
      "Two objects have the same location, or one lies inside the other. Delta would treat the files of one object as unused files of the other, and VACUUM would delete them."),
  INVALID_PATH(
      603,
      "A PATH starts at the environment's root and stays below it. A LOCATION is a URI or starts at the project folder. Neither is a pattern."),
  TARGET(604, "The environment's target cannot do what the clause asks for."),
  IGNORED(
      605,
      "Every environment ignores this clause. Remove it, or put `-- lakespec: allow LS0605` above the statement."),
  DEPRECATED(
      606,
      "The target applies this clause, but the platform's vendor advises against it. Follow the hint, or put `-- lakespec: allow LS0606` above the statement."),
  PRIVATE_LEASE(
      607,
      "A driver claims a lake with a lease, which is a file on the lake's storage. If the metastore is shared and that storage is the project folder, two clones of the project can load the same tables at once."),
  LEAK(
      701,
      "The label SENSITIVE follows a column's values through every query, except through `count`. Sensitive values may not reach a general entity or view. An entity or view is general if its CONFIDENTIALITY says so, or by default in a layer whose path has `{confidentiality}`. Leave the column out, give the entity `CONFIDENTIALITY sensitive`, or label the column DECLASSIFIED where its values are no longer personal."),
  READS_PROTECTED(
      702,
      "A load stores what the user who runs it can see. If a mask or a row filter hides data from that user, the loaded table gets masked values or lacks rows. If the user is exempt, the loaded table shows the protected data to all its readers. Give the loaded entity its own masks or row filter as needed, and put `-- lakespec: allow LS0702` above the statement."),
  SUBJECT(
      703,
      "SUBJECT labels the column that identifies a person. `lakespec erase` compares that column with the values that you give, so the column must be text, a whole number, a decimal or a date.");

  private final int number;
  private final String explanation;

  Code(int number, String explanation) {
    this.number = number;
    this.explanation = explanation;
  }

  /** The code as users see it, such as {@code LS0301}. */
  public String id() {
    return String.format(Locale.ROOT, "LS%04d", number);
  }

  /** A short title, for the list of all codes. */
  public String title() {
    return Example.of(this).title();
  }

  public String explanation() {
    return explanation;
  }

  public boolean isWarning() {
    return this == UNGIVEN_COLUMN
        || this == IGNORED
        || this == DEPRECATED
        || this == PRIVATE_LEASE
        || this == MERGE_SOURCE
        || this == SMALL_PARTITIONS
        || this == READS_PROTECTED;
  }

  /**
   * Creates a diagnostic with this code. The message says what is wrong, in the terms of the spec,
   * and the hint says what to do about it.
   */
  public Diagnostic at(Span span, String message, @Nullable String hint) {
    return new Diagnostic(this, span, message, hint);
  }
}
