package dev.lakespec.compiler.internal.front.expand;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakespec.compiler.diagnostic.Code;
import dev.lakespec.compiler.diagnostic.Diagnostic;
import dev.lakespec.compiler.diagnostic.Limits;
import dev.lakespec.compiler.diagnostic.Report;
import dev.lakespec.compiler.internal.front.parse.FileParser;
import dev.lakespec.compiler.internal.front.parse.LimitScan;
import dev.lakespec.compiler.syntax.ParsedFile;
import dev.lakespec.compiler.syntax.Statement;
import dev.lakespec.program.source.Name;
import dev.lakespec.program.source.SourceFile;
import dev.lakespec.program.source.Span;
import dev.lakespec.program.sql.SqlScanner;
import dev.lakespec.program.sql.Token;
import dev.lakespec.program.text.Display;
import dev.lakespec.program.text.Lists;
import dev.lakespec.program.text.Suggestions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Replaces each {@code USE} of a project with the statements of its template. */
public final class Templates {
  private static final Statement UNKNOWN = new Statement.Broken("use", "");

  private final Report report;
  private final Map<String, Statement.Template> templates = new TreeMap<>();
  private final Set<String> broken = new HashSet<>();
  private final Map<Span, SourceFile> expansions = new LinkedHashMap<>();

  /** How much text each outermost {@code USE} has given so far. */
  private final Map<Span, Integer> sizes = new HashMap<>();

  private final List<Statement> consumed = new ArrayList<>();
  private final List<Span> definitions = new ArrayList<>();
  private final List<ParsedFile.Allowance> allowances = new ArrayList<>();
  private List<Statement> statements = new ArrayList<>();

  public Templates(List<ParsedFile> files, Report report) {
    this.report = report;
    files.forEach(file -> statements.addAll(take(file)));
    // A template may declare others, so a USE waits until its template is known.
    while (statements.stream().anyMatch(this::isReady)) {
      statements =
          statements.stream()
              .flatMap(
                  each -> isReady(each) ? expand((Statement.Use) each).stream() : Stream.of(each))
              .toList();
    }
    statements =
        statements.stream()
            .map(each -> each instanceof Statement.Use use ? unknown(use) : each)
            .toList();
    LimitScan.check(List.copyOf(expansions.values()));
  }

  /** The statements of all files in order, with no {@code TEMPLATE} and no {@code USE}. */
  public List<Statement> statements() {
    return statements;
  }

  /** Each {@code TEMPLATE} and {@code USE}, also those inside templates. */
  public List<Statement> consumed() {
    return consumed;
  }

  public List<ParsedFile.Allowance> allowances() {
    return List.copyOf(allowances);
  }

  /** The text of a file without its templates, and with what each {@code USE} gave in its place. */
  public String textOf(SourceFile file) {
    StringBuilder text = new StringBuilder();
    int done = 0;
    for (Span cut :
        Stream.concat(definitions.stream(), expansions.keySet().stream())
            .filter(span -> span.file().equals(file))
            .sorted()
            .toList()) {
      text.append(file.text(), done, cut.start());
      done = cut.end();
      SourceFile expansion = expansions.get(cut);
      if (expansion != null) {
        String given = textOf(expansion).strip();
        List<Token> code = SqlScanner.tokens(given).all().stream().filter(Token::isCode).toList();
        text.append(given)
            .append(code.isEmpty() || Lists.last(code).text().equals(";") ? "\n" : "\n;\n");
      }
    }
    return text + file.text().substring(done);
  }

  /** Notes a file's templates, and returns its other statements. */
  private List<Statement> take(ParsedFile file) {
    allowances.addAll(file.allowances());
    List<Statement> others = new ArrayList<>();
    for (Statement statement : file.statements()) {
      if (statement instanceof Statement.Template || statement instanceof Statement.Use) {
        consumed.add(statement);
      }
      if (statement instanceof Statement.Template template) {
        declare(template);
      } else {
        others.add(statement);
        if (statement instanceof Statement.Broken failed && failed.keyword().equals("template")) {
          broken.add(failed.name());
        }
      }
    }
    return others;
  }

  private void declare(Statement.Template template) {
    definitions.add(template.whole());
    Statement.Template other = templates.putIfAbsent(template.name().key(), template);
    if (other != null) {
      report.add(
          Diagnostic.duplicate(
              "the template `" + template.name().text() + "`",
              other.name().span(),
              template.name().span()));
    }
    Map<String, Name> parameters = new HashMap<>();
    for (Name parameter : template.parameters()) {
      Name earlier = parameters.putIfAbsent(parameter.key(), parameter);
      if (earlier != null) {
        report.add(
            Diagnostic.duplicate(
                "the parameter `" + parameter.text() + "`", earlier.span(), parameter.span()));
        broken.add(template.name().key());
      }
    }
  }

  private boolean isReady(Statement statement) {
    return statement instanceof Statement.Use use && templates.containsKey(use.template().key());
  }

  private List<Statement> expand(Statement.Use use) {
    Statement.Template template = requireNonNull(templates.get(use.template().key()));
    if (broken.contains(template.name().key())
        || !checkArguments(use, template)
        || !checkNotRecursive(use)) {
      return List.of(UNKNOWN);
    }
    SourceFile text = new Substitution(template, use, report).expand().orElse(null);
    if (text == null) {
      return List.of(UNKNOWN);
    }
    if (sizes.merge(use.whole().trail().get(0), text.text().length(), Integer::sum)
        > Limits.MACRO_CHARACTERS) {
      throw Limits.templateSize(use.whole());
    }
    LimitScan.check(List.of(text));
    expansions.put(use.whole(), text);
    return take(FileParser.parse(text, report));
  }

  private boolean checkArguments(Statement.Use use, Statement.Template template) {
    int wanted = template.parameters().size();
    if (use.arguments().size() != wanted) {
      report.add(
          Code.TEMPLATE.at(
              use.template().span(),
              "`"
                  + template.name().text()
                  + "` takes "
                  + Display.count(wanted, "argument")
                  + ", not "
                  + use.arguments().size(),
              "write `USE "
                  + template.name().text()
                  + template.parameters().stream().map(Name::text).collect(joining(", ", "(", ")"))
                  + "`; an argument that has commas goes in parentheses"));
    }
    return use.arguments().size() == wanted;
  }

  private boolean checkNotRecursive(Statement.Use use) {
    List<String> users =
        use.whole().trail().stream()
            .map(span -> span.file().origin())
            .filter(Objects::nonNull)
            .map(origin -> Name.key(origin.template()))
            .toList();
    String name = use.template().key();
    if (users.size() >= Limits.NESTING) {
      throw Limits.nesting(use.whole().trail().get(0));
    }
    if (users.contains(name)) {
      report.add(
          Code.TEMPLATE.at(
              use.template().span(),
              "the template `"
                  + name
                  + "` uses itself: "
                  + String.join(" → ", Lists.plus(Lists.from(users, users.indexOf(name)), name)),
              "templates are written out, so they cannot recurse"));
    }
    return !users.contains(name);
  }

  private Statement unknown(Statement.Use use) {
    boolean mayBeHidden =
        statements.stream()
            .anyMatch(
                each -> each instanceof Statement.Broken failed && failed.keyword().isEmpty());
    if (!broken.contains(use.template().key()) && !mayBeHidden) {
      report.add(
          Code.TEMPLATE.at(
              use.template().span(),
              "there is no template `" + use.template().text() + "`",
              Suggestions.didYouMean(
                  use.template().text(),
                  templates.keySet(),
                  "declare it with `TEMPLATE " + use.template().text() + "(...) AS (...);`")));
    }
    return UNKNOWN;
  }
}
