package io.sluice.internal.admin.command;

import io.sluice.internal.policy.Explanation;
import io.sluice.internal.policy.Policy;
import io.sluice.internal.policy.Route;
import io.sluice.internal.policy.match.Request;
import io.sluice.internal.queue.Decision;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.runtime.Caller;
import io.sluice.internal.runtime.Operations;
import io.sluice.internal.sql.SqlFacts;
import io.sluice.internal.support.Spelling;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The {@code EXPLAIN} command: what would happen to a statement now, if it needed a new admission.
 */
final class Explain {
  static final TableLayout<Explain> LAYOUT =
      new TableLayout<Explain>()
          .text("outcome", row -> row.verdict.outcome.name())
          .bool("would_wait", row -> row.verdict.outcome == Outcome.WAIT && row.policy.enforce())
          .text("detail", Explain::detail)
          .integer("rule", Explain::rule)
          .text("chain", row -> row.isFree() ? "" : ShowCommands.chain(Operations.names(row.route)))
          .text("user", row -> row.route.request().user())
          .text("source", row -> row.route.request().source())
          .text("project", row -> row.route.request().project())
          .text("priority", row -> ShowCommands.lowerCase(row.route.request().priority()))
          .text("partition", row -> row.route.request().partition())
          .text("tags", Explain::tags)
          .text("statement_type", row -> row.sql.type().name())
          .bigint("queue_timeout_ms", row -> row.millis(row.route.effectiveQueueTimeout()))
          .bigint("max_run_time_ms", row -> row.millis(row.route.maxRunTime()))
          .text("earlier_rules", Explain::earlierRules);

  private enum Outcome {
    FREE,
    RUN,
    WAIT,
    QUERY_QUEUE_FULL,
    ADMISSION_DENIED,
    QUERY_REJECTED
  }

  private record Verdict(Outcome outcome, String detail) {}

  private final Policy policy;
  private final SqlFacts sql;
  private final Route route;
  private final List<Explanation.Miss> misses;
  private final Verdict verdict;

  private Explain(Invocation run, String text) throws Refusal {
    policy = run.engine().policy();
    sql = run.caller().scan(text);
    // Routed as a real statement first, to be refused as one if its request is too large.
    Caller.Origin origin = run.caller().origin();
    Decision decision =
        run.engine().operations().predict(() -> origin.chain(sql), sql.fingerprint());
    Explanation explanation = policy.explain(origin.request(sql), sql);
    route = explanation.route();
    misses = explanation.misses();
    verdict =
        isFree()
            ? new Verdict(Outcome.FREE, "Such a statement is never routed or queued.")
            : describe(decision);
  }

  static Table run(Invocation run, String text) throws Refusal {
    return LAYOUT.of(List.of(new Explain(run, text)));
  }

  private static Verdict describe(Decision decision) {
    if (decision instanceof Decision.Reject reject) {
      return new Verdict(
          Outcome.valueOf(reject.refusal().reason().name()), reject.refusal().detail());
    } else if (decision instanceof Decision.Refuse refuse) {
      String queue = "Queue " + Spelling.quote(refuse.queue().name());
      return refuse.reason() == Refusal.Reason.ADMISSION_DENIED
          ? new Verdict(
              Outcome.ADMISSION_DENIED, queue + " has no slot for it, and it may not wait.")
          : new Verdict(Outcome.QUERY_QUEUE_FULL, queue + " has no place left.");
    } else if (decision instanceof Decision.Wait wait && wait.queue() != null) {
      return new Verdict(
          Outcome.WAIT, "It would wait for queue " + Spelling.quote(wait.queue().name()) + ".");
    }
    return new Verdict(Outcome.RUN, "It would start at once.");
  }

  private boolean isFree() {
    return sql.isFree() || sql.isCommand();
  }

  private String detail() {
    boolean dry = !policy.enforce() && !isFree() && verdict.outcome != Outcome.RUN;
    return verdict.detail + (dry ? " In this dry run it starts at once all the same." : "");
  }

  private @Nullable Integer rule() {
    return isFree() || route.rule().number() == 0 ? null : route.rule().number();
  }

  private @Nullable Long millis(@Nullable Duration duration) {
    return duration == null || isFree() ? null : duration.toMillis();
  }

  /** Only those that the policy reads: a comment may hold anything. */
  private String tags() {
    Request request = route.request();
    return policy.tagNames().stream()
        .filter(request.tags()::containsKey)
        .sorted()
        .map(name -> name + "=" + request.tag(name))
        .collect(Collectors.joining(", "));
  }

  private String earlierRules() {
    return misses.stream()
        .filter(miss -> !isFree())
        .map(miss -> miss.rule().number() + ": " + miss.reason())
        .collect(Collectors.joining("; "));
  }
}
