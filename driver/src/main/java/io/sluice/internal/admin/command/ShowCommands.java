package io.sluice.internal.admin.command;

import io.sluice.internal.policy.EffectiveOption;
import io.sluice.internal.policy.Policy;
import io.sluice.internal.policy.QueueSpec;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.stats.Counter;
import io.sluice.internal.queue.stats.QueueState;
import io.sluice.internal.runtime.DryRun.Cause;
import io.sluice.internal.runtime.DryRun.Finding;
import io.sluice.internal.runtime.Engine;
import io.sluice.internal.runtime.Operator;
import io.sluice.internal.runtime.Query;
import io.sluice.internal.runtime.ThisProcess;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@code SHOW} commands: the columns of each, and where its rows come from. */
final class ShowCommands {
  static final TableLayout<QueueState> QUEUES = queueColumns();

  static final TableLayout<QueryRow> QUERIES =
      new TableLayout<QueryRow>()
          .bigint("id", row -> row.query.id())
          .text("state", row -> row.query.phase().name())
          .text("user", row -> row.query.request().user())
          .text("source", row -> row.query.request().source())
          .text("project", row -> row.query.request().project())
          .text("priority", row -> lowerCase(row.query.request().priority()))
          .text("partition", row -> row.query.request().partition())
          .text("queue", row -> emptyToNull(row.query.queue()))
          .integer("position", row -> row.query.position() == 0 ? null : row.query.position())
          .text("chain", row -> chain(row.query.chain()))
          .bigint("waited_ms", row -> row.query.waitedNanos() / 1_000_000)
          .bigint("ran_ms", row -> row.query.ranNanos() / 1_000_000)
          .text("process", row -> row.query.process())
          .text("sql", QueryRow::sql);

  static final TableLayout<EffectiveOption> OPTIONS =
      new TableLayout<EffectiveOption>()
          .text("option_name", option -> option.option().sqlName())
          .text("option_value", EffectiveOption::value)
          .text("option_set_level", option -> option.level().name());

  static final TableLayout<PolicyRow> POLICY =
      new TableLayout<PolicyRow>()
          .text("name", PolicyRow::name)
          .text("policy", row -> row.policy.name())
          .bool("enforce", row -> row.policy.enforce())
          .text("admins", row -> String.join(", ", new TreeSet<>(row.policy.admins())))
          .text("changes", PolicyRow::changes)
          .text("fault", PolicyRow::fault)
          .bigint("rejected", PolicyRow::rejected)
          .bigint("would_reject", PolicyRow::wouldReject)
          .text("process", row -> ThisProcess.NAME);

  static final TableLayout<FindingRow> DRY_RUN =
      new TableLayout<FindingRow>()
          .text("outcome", row -> row.finding.kind().name())
          .bigint("statements", row -> row.finding.statements())
          .text("queue", row -> row.ofCause(cause -> emptyToNull(cause.template())))
          .text("detail", row -> row.ofCause(Cause::detail))
          .text("user", row -> row.ofCause(Cause::user))
          .text("source", row -> row.ofCause(Cause::source))
          .text("project", row -> row.ofCause(Cause::project))
          .text("sql", row -> row.ofCause(row::sql));

  record PolicyRow(
      String name, Policy policy, @Nullable String fault, long rejected, long wouldReject) {
    @Nullable String changes() {
      return policy.overrides().isEmpty() ? null : policy.overrides().toJson();
    }
  }

  record QueryRow(Query query, Operator viewer) {
    @Nullable String sql() {
      return viewer.controls(query.request()) ? query.sql().get() : null;
    }
  }

  record FindingRow(Finding finding, Operator viewer) {
    @Nullable String ofCause(Function<Cause, @Nullable String> part) {
      Cause cause = finding.cause();
      return cause == null ? null : part.apply(cause);
    }

    @Nullable String sql(Cause cause) {
      return viewer.controls(cause.user(), cause.userFolds()) ? finding.example() : null;
    }
  }

  private ShowCommands() {}

  private static TableLayout<QueueState> queueColumns() {
    TableLayout<QueueState> layout =
        new TableLayout<QueueState>()
            .text("queue", QueueState::name)
            .integer("running", QueueState::running)
            .integer("waiting", QueueState::waiting)
            .integer("max_concurrent", QueueState::limit)
            .integer("max_queued", queue -> maxQueued(queue.spec()))
            .bool("paused", queue -> queue.spec().paused());
    for (Counter counter : Counter.values()) {
      layout.bigint(lowerCase(counter), queue -> queue.total(counter));
    }
    return layout
        .real("wait_p50_ms", queue -> queue.waits().p50())
        .real("wait_p95_ms", queue -> queue.waits().p95())
        .real("wait_p99_ms", queue -> queue.waits().p99())
        .text("template", queue -> queue.spec().name());
  }

  /** Returns null for a queue whose waiters are bounded by each project's options instead. */
  private static @Nullable Integer maxQueued(QueueSpec spec) {
    if (spec.kind() != QueueSpec.Kind.QUEUE || spec.maxQueued() == QueueSpec.UNBOUNDED) {
      return null;
    }
    return spec.maxQueued() == QueueSpec.UNSET ? QueueSpec.DEFAULT_MAX_QUEUED : spec.maxQueued();
  }

  /** Lists the queues with the most waiters first, since clients may show only the first rows. */
  static Table queues(Invocation run) {
    List<QueueState> queues = new ArrayList<>(run.engine().operations().queues());
    queues.sort(
        Comparator.<QueueState>comparingInt(queue -> -queue.waiting())
            .thenComparing(QueueState::name));
    return QUEUES.of(queues);
  }

  static Table queries(Invocation run) {
    return QUERIES.of(
        run.engine().operations().queries().stream()
            .map(query -> new QueryRow(query, run.operator()))
            .toList());
  }

  static Table policy(Invocation run) {
    Engine engine = run.engine();
    var row =
        new PolicyRow(
            engine.name(),
            engine.policy(),
            engine.policies().fault(),
            engine.sessions().rejected(),
            engine.sessions().wouldReject());
    return POLICY.of(List.of(row));
  }

  /** Lists the options of the named project, or of the caller's if the name is null. */
  static Table options(Invocation run, @Nullable String project) throws Refusal {
    Policy policy = run.engine().policy();
    return OPTIONS.of(
        policy.effectiveOptions(
            project != null ? project : run.caller().origin().chain().route().request().project()));
  }

  static Table dryRun(Invocation run) {
    return DRY_RUN.of(
        run.engine().dryRunFindings().stream()
            .sorted(Comparator.comparingLong(Finding::statements).reversed())
            .map(finding -> new FindingRow(finding, run.operator()))
            .toList());
  }

  private static @Nullable String emptyToNull(String text) {
    return text.isEmpty() ? null : text;
  }

  static String chain(List<String> queues) {
    return String.join(" > ", queues);
  }

  static String lowerCase(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
