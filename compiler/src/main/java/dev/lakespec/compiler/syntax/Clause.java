package dev.lakespec.compiler.syntax;

import dev.lakespec.program.load.Action;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A kind of clause or column option.
 *
 * @param <T> the type of the clause's value
 */
@SuppressWarnings("UnusedTypeParameter") // T types the result of Clauses.get.
public record Clause<T>(String keywords) {
  public static final Clause<Boolean> FILES = new Clause<>("FILES");
  public static final Clause<Name> TIER = new Clause<>("TIER");
  public static final Clause<List<Name>> READS = new Clause<>("READS");
  public static final Clause<Literal> PATH = new Clause<>("PATH");
  public static final Clause<Literal> ERROR_PATH = new Clause<>("ERROR PATH");
  public static final Clause<Literal> COMMENT = new Clause<>("COMMENT");
  public static final Clause<List<Setting>> TBLPROPERTIES = new Clause<>("TBLPROPERTIES");
  public static final Clause<Literal> LOCATION = new Clause<>("LOCATION");
  public static final Clause<Name> SOURCE = new Clause<>("SOURCE");
  public static final Clause<Name> APPLICATION = new Clause<>("APPLICATION");
  public static final Clause<Name> LOADING = new Clause<>("LOADING");
  public static final Clause<Literal> VERSION = new Clause<>("VERSION");
  public static final Clause<Name> GROUP = new Clause<>("GROUP");
  public static final Clause<Name> CONFIDENTIALITY = new Clause<>("CONFIDENTIALITY");
  public static final Clause<List<Name>> PARTITIONED_BY = new Clause<>("PARTITIONED BY");

  /** An empty list stands for {@code AUTO}. */
  public static final Clause<List<DottedName>> CLUSTER_BY = new Clause<>("CLUSTER BY");

  public static final Clause<Name> FORMAT = new Clause<>("FORMAT");
  public static final Clause<List<Setting>> OPTIONS = new Clause<>("OPTIONS");
  public static final Clause<QuarantineMode> QUARANTINE_TO = new Clause<>("QUARANTINE TO");
  public static final Clause<Literal> PATTERN = new Clause<>("PARTITIONED BY PATTERN");
  public static final Clause<DottedName> COPY_FROM = new Clause<>("COPY FROM");
  public static final Clause<Topic> FROM_TOPIC = new Clause<>("FROM ... TOPIC");
  public static final Clause<Topic> TO_TOPIC = new Clause<>("TO ... TOPIC");
  public static final Clause<DottedName> TO_TABLE = new Clause<>("TO");
  public static final Clause<Action> CONFORM = new Clause<>("CONFORM");
  public static final Clause<Merge> MERGE_BY = new Clause<>("MERGE BY");
  public static final Clause<List<Name>> REFRESH_BY = new Clause<>("REFRESH BY");
  public static final Clause<Literal> VALUE_FORMAT = new Clause<>("FORMAT");
  public static final Clause<List<Grant>> GRANT = new Clause<>("GRANT");
  public static final Clause<List<Setting>> TAGS = new Clause<>("TAGS");
  public static final Clause<List<DottedName>> UNCHECKED_READS = new Clause<>("UNCHECKED READS");
  public static final Clause<Boolean> NOT_NULL = new Clause<>("NOT NULL");
  public static final Clause<KeySyntax> PRIMARY_KEY = new Clause<>("PRIMARY KEY");
  public static final Clause<KeySyntax> REFERENCES = new Clause<>("REFERENCES");
  public static final Clause<Span> DEFAULT = new Clause<>("DEFAULT");
  public static final Clause<Span> GENERATED = new Clause<>("GENERATED ALWAYS AS");
  public static final Clause<Identity> IDENTITY = new Clause<>("AS IDENTITY");

  public static final Clause<DottedName> RENAMED_FROM = new Clause<>("RENAMED FROM");
  public static final Clause<Backfill> BACKFILL = new Clause<>("BACKFILL");
  public static final Clause<List<DottedName>> ZORDER_BY = new Clause<>("ZORDER BY");
  public static final Clause<List<Name>> BLOOMFILTER = new Clause<>("BLOOMFILTER");

  public static final Clause<Boolean> SENSITIVE = new Clause<>("SENSITIVE");
  public static final Clause<Boolean> DECLASSIFIED = new Clause<>("DECLASSIFIED");
  public static final Clause<Name> SUBJECT = new Clause<>("SUBJECT");
  public static final Clause<Span> MASK = new Clause<>("MASK");
  public static final Clause<Span> ROW_FILTER = new Clause<>("ROW FILTER");

  /** {@code BACKFILL [FROM type] (expression)}. */
  public record Backfill(@Nullable TypeSyntax from, Span expression) {}

  /** {@code connection TOPIC ...}. With {@code isPattern}, the one name is a regular expression. */
  public record Topic(Name connection, List<Literal> names, boolean isPattern) {}

  /** The settings of an identity column. */
  public record Identity(boolean always, @Nullable Literal start, @Nullable Literal step) {}

  /**
   * {@code MERGE BY} and its parts. {@code historyOn} is empty for a bare {@code HISTORY}. With
   * {@code snapshots}, {@code sequence} is the column of {@code SNAPSHOT BY}.
   */
  public record Merge(
      List<Name> keys,
      List<Name> sequence,
      boolean snapshots,
      @Nullable Span deleteWhen,
      boolean ignoresNulls,
      boolean history,
      List<Name> historyOn) {}
}
