package dev.lakespec.compiler.internal.front.parse;

import static dev.lakespec.compiler.internal.front.parse.Leaves.inside;
import static dev.lakespec.compiler.internal.front.parse.Leaves.keywords;
import static dev.lakespec.compiler.internal.front.parse.Leaves.name;
import static dev.lakespec.compiler.internal.front.parse.Leaves.names;
import static dev.lakespec.compiler.internal.front.parse.Leaves.settings;
import static dev.lakespec.compiler.internal.front.parse.Leaves.span;
import static dev.lakespec.compiler.internal.front.parse.Leaves.string;
import static dev.lakespec.compiler.internal.front.parse.Leaves.verbatim;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.syntax.Clause;
import dev.lakespec.compiler.syntax.Clauses;
import dev.lakespec.compiler.syntax.Grant;
import dev.lakespec.compiler.syntax.KeySyntax;
import dev.lakespec.compiler.syntax.Literal;
import dev.lakespec.compiler.syntax.QuarantineMode;
import dev.lakespec.compiler.syntax.TypeSyntax;
import dev.lakespec.grammar.LakeParser;
import dev.lakespec.grammar.LakeParserBaseVisitor;
import dev.lakespec.program.load.Action;
import dev.lakespec.program.load.KeyKind;
import dev.lakespec.program.source.Name;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.antlr.v4.runtime.ParserRuleContext;

/** Turns clauses and column options into {@link Clauses}. */
final class ClauseBuilder extends LakeParserBaseVisitor<Clauses.Builder> {
  private final Report report;

  private final Clauses.Builder clauses;

  private final Function<LakeParser.TypeContext, TypeSyntax> types;

  ClauseBuilder(Report report, Function<LakeParser.TypeContext, TypeSyntax> types) {
    this.types = types;
    this.report = report;
    this.clauses = new Clauses.Builder(report);
  }

  Clauses build() {
    return clauses.build();
  }

  private <T> Clauses.Builder put(Clause<T> clause, T value, ParserRuleContext tree) {
    clauses.put(clause, value, keywords(tree));
    return clauses;
  }

  @Override
  public Clauses.Builder visitFiles(LakeParser.FilesContext tree) {
    return put(Clause.FILES, true, tree);
  }

  @Override
  public Clauses.Builder visitTier(LakeParser.TierContext tree) {
    return put(Clause.TIER, name(tree.name()), tree);
  }

  @Override
  public Clauses.Builder visitReads(LakeParser.ReadsContext tree) {
    return put(Clause.READS, names(tree.name()), tree);
  }

  @Override
  public Clauses.Builder visitPath(LakeParser.PathContext tree) {
    return put(Clause.PATH, string(tree.string()), tree);
  }

  @Override
  public Clauses.Builder visitErrorPath(LakeParser.ErrorPathContext tree) {
    return put(Clause.ERROR_PATH, string(tree.string()), tree);
  }

  @Override
  public Clauses.Builder visitComment(LakeParser.CommentContext tree) {
    return put(Clause.COMMENT, string(tree.string()), tree);
  }

  @Override
  public Clauses.Builder visitTableProperties(LakeParser.TablePropertiesContext tree) {
    return put(Clause.TBLPROPERTIES, settings(tree.properties(), report), tree);
  }

  @Override
  public Clauses.Builder visitLocation(LakeParser.LocationContext tree) {
    return put(Clause.LOCATION, string(tree.string()), tree);
  }

  @Override
  public Clauses.Builder visitFromSource(LakeParser.FromSourceContext tree) {
    if (tree.APPLICATION() != null) {
      clauses.put(Clause.APPLICATION, name(tree.name(1)), span(tree.APPLICATION()));
    }
    return put(Clause.SOURCE, name(tree.name(0)), tree);
  }

  @Override
  public Clauses.Builder visitLoading(LakeParser.LoadingContext tree) {
    return put(Clause.LOADING, name(tree.name()), tree);
  }

  @Override
  public Clauses.Builder visitVersion(LakeParser.VersionContext tree) {
    return put(Clause.VERSION, new Literal(tree.NUMBER().getText(), span(tree.NUMBER())), tree);
  }

  @Override
  public Clauses.Builder visitGroup(LakeParser.GroupContext tree) {
    return put(Clause.GROUP, name(tree.name()), tree);
  }

  @Override
  public Clauses.Builder visitConfidentiality(LakeParser.ConfidentialityContext tree) {
    return put(Clause.CONFIDENTIALITY, name(tree.name()), tree);
  }

  @Override
  public Clauses.Builder visitPartitionedBy(LakeParser.PartitionedByContext tree) {
    return put(Clause.PARTITIONED_BY, names(tree.names().name()), tree);
  }

  @Override
  public Clauses.Builder visitClusterBy(LakeParser.ClusterByContext tree) {
    return put(
        Clause.CLUSTER_BY,
        tree.AUTO() != null
            ? List.of()
            : tree.dottedNames().dottedName().stream().map(Leaves::dottedName).toList(),
        tree);
  }

  @Override
  public Clauses.Builder visitFileFormat(LakeParser.FileFormatContext tree) {
    if (tree.OPTIONS() != null) {
      clauses.put(Clause.OPTIONS, settings(tree.properties(), report), span(tree.OPTIONS()));
    }
    return put(Clause.FORMAT, name(tree.name()), tree);
  }

  @Override
  public Clauses.Builder visitQuarantineTo(LakeParser.QuarantineToContext tree) {
    return put(
        Clause.QUARANTINE_TO,
        QuarantineMode.valueOf(tree.quarantineMode.getText().toUpperCase(Locale.ROOT)),
        tree);
  }

  @Override
  public Clauses.Builder visitNotNull(LakeParser.NotNullContext tree) {
    return put(Clause.NOT_NULL, true, tree);
  }

  @Override
  public Clauses.Builder visitColumnKey(LakeParser.ColumnKeyContext tree) {
    boolean primary = tree.PRIMARY() != null;
    return put(
        primary ? Clause.PRIMARY_KEY : Clause.REFERENCES,
        new KeySyntax(
            tree.name() == null ? null : name(tree.name()),
            primary ? KeyKind.PRIMARY : KeyKind.FOREIGN,
            keywords(tree),
            List.of(name(tree.getParent().getRuleContext(LakeParser.NameContext.class, 0))),
            primary ? null : Leaves.dottedName(tree.dottedName()),
            Leaves.listed(tree.names())),
        tree);
  }

  @Override
  public Clauses.Builder visitDefaultOption(LakeParser.DefaultOptionContext tree) {
    return put(Clause.DEFAULT, span(tree.defaultValue()), tree);
  }

  @Override
  public Clauses.Builder visitGenerated(LakeParser.GeneratedContext tree) {
    return put(Clause.GENERATED, inside(tree.expression()), tree);
  }

  @Override
  public Clauses.Builder visitIdentity(LakeParser.IdentityContext tree) {
    Literal start = tree.first == null ? null : verbatim(tree.first);
    Literal step = tree.step == null ? null : verbatim(tree.step);
    return put(Clause.IDENTITY, new Clause.Identity(tree.ALWAYS() != null, start, step), tree);
  }

  @Override
  public Clauses.Builder visitPartitionedByPattern(LakeParser.PartitionedByPatternContext tree) {
    return put(Clause.PATTERN, string(tree.string()), tree);
  }

  @Override
  public Clauses.Builder visitZorderBy(LakeParser.ZorderByContext tree) {
    return put(
        Clause.ZORDER_BY,
        tree.dottedNames().dottedName().stream().map(Leaves::dottedName).toList(),
        tree);
  }

  @Override
  public Clauses.Builder visitBloomFilter(LakeParser.BloomFilterContext tree) {
    return put(Clause.BLOOMFILTER, names(tree.names().name()), tree);
  }

  @Override
  public Clauses.Builder visitCopyFrom(LakeParser.CopyFromContext tree) {
    return put(Clause.COPY_FROM, Leaves.dottedName(tree.dottedName()), tree);
  }

  @Override
  public Clauses.Builder visitConform(LakeParser.ConformContext tree) {
    return put(Clause.CONFORM, Leaves.action(tree.action(), Action.FAIL), tree);
  }

  @Override
  public Clauses.Builder visitUncheckedReads(LakeParser.UncheckedReadsContext tree) {
    return put(
        Clause.UNCHECKED_READS,
        tree.dottedNames().dottedName().stream().map(Leaves::dottedName).toList(),
        tree);
  }

  @Override
  public Clauses.Builder visitMergeBy(LakeParser.MergeByContext tree) {
    return put(
        Clause.MERGE_BY,
        new Clause.Merge(
            Leaves.listed(tree.keys),
            tree.snapshot != null ? List.of(name(tree.snapshot)) : Leaves.listed(tree.sequence),
            tree.snapshot != null,
            tree.expression() == null ? null : inside(tree.expression()),
            tree.IGNORE() != null,
            tree.HISTORY() != null,
            Leaves.listed(tree.tracked)),
        tree);
  }

  @Override
  public Clauses.Builder visitRowFilter(LakeParser.RowFilterContext tree) {
    return put(Clause.ROW_FILTER, inside(tree.expression()), tree);
  }

  @Override
  public Clauses.Builder visitTags(LakeParser.TagsContext tree) {
    return put(Clause.TAGS, settings(tree.properties(), report), tree);
  }

  @Override
  public Clauses.Builder visitRenamedFrom(LakeParser.RenamedFromContext tree) {
    return put(Clause.RENAMED_FROM, Leaves.dottedName(tree.dottedName()), tree);
  }

  @Override
  public Clauses.Builder visitGrant(LakeParser.GrantContext tree) {
    List<Name> privileges =
        tree.privilege().stream()
            .map(
                words ->
                    new Name(
                        names(words.name()).stream()
                            .map(Name::text)
                            .collect(joining(" "))
                            .replace('_', ' ')
                            .toUpperCase(Locale.ROOT),
                        span(words)))
            .toList();
    clauses.add(
        Clause.GRANT, new Grant(keywords(tree), privileges, string(tree.string())), keywords(tree));
    return clauses;
  }

  @Override
  public Clauses.Builder visitValueFormat(LakeParser.ValueFormatContext tree) {
    return put(Clause.VALUE_FORMAT, string(tree.string()), tree);
  }

  @Override
  public Clauses.Builder visitBackfill(LakeParser.BackfillContext tree) {
    return put(
        Clause.BACKFILL,
        new Clause.Backfill(
            tree.type() == null ? null : types.apply(tree.type()), inside(tree.expression())),
        tree);
  }

  @Override
  public Clauses.Builder visitSensitive(LakeParser.SensitiveContext tree) {
    return put(Clause.SENSITIVE, true, tree);
  }

  @Override
  public Clauses.Builder visitDeclassified(LakeParser.DeclassifiedContext tree) {
    return put(Clause.DECLASSIFIED, true, tree);
  }

  @Override
  public Clauses.Builder visitSubject(LakeParser.SubjectContext tree) {
    return put(Clause.SUBJECT, name(tree.name()), tree);
  }

  @Override
  public Clauses.Builder visitMask(LakeParser.MaskContext tree) {
    return put(Clause.MASK, inside(tree.expression()), tree);
  }

  @Override
  public Clauses.Builder visitRefreshBy(LakeParser.RefreshByContext tree) {
    return put(Clause.REFRESH_BY, names(tree.names().name()), tree);
  }

  @Override
  public Clauses.Builder visitFromTopic(LakeParser.FromTopicContext tree) {
    return put(
        Clause.FROM_TOPIC,
        new Clause.Topic(
            name(tree.name()),
            tree.string().stream().map(Leaves::string).toList(),
            tree.PATTERN() != null),
        tree);
  }

  @Override
  public Clauses.Builder visitDestination(LakeParser.DestinationContext tree) {
    return tree.TOPIC() == null
        ? put(Clause.TO_TABLE, Leaves.dottedName(tree.dottedName()), tree)
        : put(
            Clause.TO_TOPIC,
            new Clause.Topic(name(tree.name()), List.of(string(tree.string())), false),
            tree);
  }
}
