package io.sluice.cli;

import io.sluice.Priority;
import io.sluice.cli.text.Printer;
import io.sluice.cli.text.Style;
import io.sluice.cli.text.TextTable;
import io.sluice.internal.admin.PolicyFacade;
import io.sluice.internal.policy.Explanation;
import io.sluice.internal.policy.QueueRef;
import io.sluice.internal.policy.Route;
import io.sluice.internal.policy.match.Request;
import io.sluice.internal.policy.match.Rule;
import io.sluice.internal.policy.read.Durations;
import io.sluice.internal.policy.read.InvalidPolicyException;
import io.sluice.internal.sql.lex.Dialect;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sluice explain}: prints how a policy file would route one statement. */
@Command(
    name = "explain",
    description = "Shows which rule a statement would meet, why, and where it would wait.",
    footer = {
      "  sluice explain queues.json --user ann --source etl-pipeline",
      "  sluice explain queues.json --user ann --tag team=risk 'DELETE FROM orders'"
    })
final class ExplainCommand implements Callable<Integer> {
  /** Stands in for missing SQL: it is queued, and has no table or known type. */
  private static final String UNKNOWN_SQL = "?";

  @Parameters(index = "0", paramLabel = "FILE", description = "The policy.")
  private String file = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "SQL",
      description = "The statement. Its comments count, as in the driver.")
  private @Nullable String sql;

  @Option(names = "--user", required = true, paramLabel = "USER", description = "Who connects.")
  private String user = "";

  @Option(names = "--source", paramLabel = "SOURCE", description = "The application's name.")
  private String source = "";

  @Option(names = "--project", paramLabel = "PROJECT", description = "By default, the user.")
  private String project = "";

  @Option(names = "--priority", paramLabel = "PRIORITY", description = "interactive or batch.")
  private Priority priority = Priority.INTERACTIVE;

  @Option(names = "--partition", paramLabel = "KEY", description = "The partition key.")
  private String partition = "";

  @Option(names = "--tag", paramLabel = "NAME=VALUE", description = "A tag. May be repeated.")
  private Map<String, String> tags = new LinkedHashMap<>();

  @Option(
      names = "--dialect",
      paramLabel = "DIALECT",
      description =
          "How the database quotes, and whether it folds names: ${COMPLETION-CANDIDATES}.")
  private Dialect dialect = Dialect.GENERIC;

  private final Printer out = Printer.out();

  @Override
  public Integer call() throws InvalidPolicyException, SQLException {
    PolicyFacade loaded = PolicyFacade.load(file);
    var request =
        new Request(user, dialect.foldsUserNames(), source, project, priority, partition, tags);
    PolicyFacade.Routing routing =
        loaded.explain(request, sql == null ? UNKNOWN_SQL : sql, dialect);
    if (routing == null) {
      out.line("This statement is ", Style.GOOD.of("free"), ": it meets no rule and never waits.");
      return ExitCode.OK;
    }
    Explanation explanation = routing.explanation();
    printRequest(explanation.route().request(), routing);
    printRules(explanation);
    printOutcome(explanation.route());
    if (!loaded.policy().enforce()) {
      out.line();
      out.line(Style.WARNING.of("The policy is a dry run: it only counts what would happen."));
    }
    return ExitCode.OK;
  }

  private void printRequest(Request request, PolicyFacade.Routing routing) {
    var table = new TextTable();
    table.row("user", orNone(request.user()));
    table.row("source", orNone(request.source()));
    table.row("project", request.project());
    table.row("priority", request.priority().name().toLowerCase(Locale.ROOT));
    table.row("partition", orNone(request.partition()));
    new TreeMap<>(request.tags()).forEach((name, value) -> table.row("tag." + name, value));
    if (sql != null) {
      table.row("statementType", routing.statementType());
      table.row("tables", orNone(String.join(", ", new TreeSet<>(routing.tables()))));
    }
    out.line(Style.BOLD.of("Request"));
    out.indented(table.lines());
  }

  private void printRules(Explanation explanation) {
    var table = new TextTable();
    for (Explanation.Miss miss : explanation.misses()) {
      boolean open = sql == null && miss.rule().readsSql();
      table.row(
          miss.rule(), Style.FAINT.of("loses"), miss.reason() + (open ? " (no SQL given)" : ""));
    }
    Rule winner = explanation.route().rule();
    if (winner.number() > 0) {
      table.row(winner, Style.GOOD.of("wins"), PolicyPhrases.conditions(winner));
      winner
          .assignments()
          .forEach((key, value) -> table.row("", "", "assigns " + key + " " + value));
    }
    var lines = table.lines();
    if (!lines.isEmpty()) {
      out.heading("Rules");
      out.indented(lines);
    }
  }

  private void printOutcome(Route route) {
    if (route.rejection() != null) {
      out.line();
      out.line(Style.BAD.of("QUERY_REJECTED"), ": ", route.rejection());
      return;
    }
    out.heading("Chain");
    var chain = new TextTable();
    for (QueueRef queue : route.chain()) {
      chain.row(queue.displayName(), PolicyPhrases.limits(queue.spec()));
    }
    if (route.chain().isEmpty()) {
      chain.row("No queue: it starts at once.");
    }
    out.indented(chain.lines());
    out.heading("Timeouts");
    if (!route.chain().isEmpty()) {
      out.line("  It ", PolicyPhrases.wait(route.effectiveQueueTimeout()), ".");
    }
    Duration maxRunTime = route.maxRunTime();
    out.line(
        "  It may run ", maxRunTime == null ? "for any time" : Durations.format(maxRunTime), ".");
  }

  private static Object orNone(String value) {
    return value.isEmpty() ? Style.FAINT.of("(none)") : value;
  }
}
