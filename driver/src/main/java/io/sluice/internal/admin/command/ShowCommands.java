package io.sluice.internal.admin.command;

import io.sluice.internal.policy.EffectiveOption;
import io.sluice.internal.policy.Overrides;
import io.sluice.internal.policy.Policy;
import io.sluice.internal.policy.QueueSpec;
import io.sluice.internal.queue.Counter;
import io.sluice.internal.queue.QueueState;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.runtime.Engine;
import io.sluice.internal.runtime.Operations;
import io.sluice.internal.runtime.Operator;
import io.sluice.internal.runtime.Query;
import io.sluice.internal.runtime.ThisProcess;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The {@code SHOW} commands. */
final class ShowCommands {
  static final TableLayout<QueueState> QUEUES = queueColumns();

  static final TableLayout<Seen> QUERIES =
      new TableLayout<Seen>()
          .bigint("id", seen -> seen.query.id())
          .text("state", seen -> seen.query.phase().name())
          .text("user", seen -> seen.query.request().user())
          .text("source", seen -> seen.query.request().source())
          .text("project", seen -> seen.query.request().project())
          .text("priority", seen -> lowerCase(seen.query.request().priority()))
          .text("partition", seen -> seen.query.request().partition())
          .text("queue", seen -> seen.query.queue().isEmpty() ? null : seen.query.queue())
          .integer("position", seen -> seen.query.position() == 0 ? null : seen.query.position())
          .text("chain", seen -> chain(seen.query.chain()))
          .bigint("waited_ms", seen -> seen.query.waitedNanos() / 1_000_000)
          .bigint("ran_ms", seen -> seen.query.ranNanos() / 1_000_000)
          .text("process", seen -> seen.query.process())
          .text("sql", Seen::sql);

  static final TableLayout<EffectiveOption> OPTIONS =
      new TableLayout<EffectiveOption>()
          .text("option_name", option -> option.option().sqlName())
          .text("option_value", EffectiveOption::value)
          .text("option_set_level", option -> option.level().name());

  static final TableLayout<Status> POLICY =
      new TableLayout<Status>()
          .text("name", Status::name)
          .text("policy", status -> status.policy.name())
          .bool("enforce", status -> status.policy.enforce())
          .text("admins", status -> String.join(", ", new TreeSet<>(status.policy.admins())))
          .text("changes", Status::changes)
          .text("fault", Status::fault)
          .bigint("rejected", Status::rejected)
          .bigint("would_reject", Status::wouldReject)
          .text("process", status -> ThisProcess.NAME);

  record Status(
      String name, Policy policy, @Nullable String fault, long rejected, long wouldReject) {
    @Nullable String changes() {
      return policy.overrides().equals(Overrides.NONE) ? null : policy.overrides().toJson();
    }
  }

  record Seen(Query query, Operator by) {
    @Nullable String sql() {
      return by.controls(query.request()) ? query.sql().get() : null;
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

  /** Null where each project's options bound the waiters. */
  private static @Nullable Integer maxQueued(QueueSpec spec) {
    if (spec.kind() != QueueSpec.Kind.QUEUE) {
      return null;
    }
    return spec.maxQueued() == QueueSpec.UNSET ? QueueSpec.DEFAULT_MAX_QUEUED : spec.maxQueued();
  }

  /** Clients show the first rows, so those are the ones where statements wait. */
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
            .map(query -> new Seen(query, run.operator()))
            .toList());
  }

  static Table policy(Invocation run) {
    Engine engine = run.engine();
    Operations operations = engine.operations();
    return POLICY.of(
        List.of(
            new Status(
                engine.name(),
                engine.policy(),
                operations.policyFault(),
                operations.rejected(),
                operations.wouldReject())));
  }

  /** Of the named project, or else the caller's. */
  static Table options(Invocation run, @Nullable String project) throws Refusal {
    Policy policy = run.engine().policy();
    return OPTIONS.of(
        policy.effectiveOptions(
            project != null ? project : run.caller().chain().route().request().project()));
  }

  static String chain(List<String> queues) {
    return String.join(" > ", queues);
  }

  static String lowerCase(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
