package io.sluice.internal.admin.command;

import static io.sluice.internal.admin.command.CommandException.Kind.INVALID_VALUE;
import static io.sluice.internal.admin.command.CommandException.Kind.NO_SUCH_STATEMENT;
import static io.sluice.internal.support.Spelling.quote;

import io.sluice.internal.policy.InvalidChangeException;
import io.sluice.internal.policy.Option;
import io.sluice.internal.policy.Overrides;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Refusal.Reason;
import io.sluice.internal.runtime.PolicyUpdates.Change;
import io.sluice.internal.support.Log;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The commands that cancel a statement or change the policy. Each replies with one message. */
final class ChangeCommands {
  static final TableLayout<String> REPLY =
      new TableLayout<String>().text("message", message -> message);

  private final Invocation run;

  ChangeCommands(Invocation run) {
    this.run = run;
  }

  Table cancel(long id) throws CommandException, Refusal {
    String cancelled = "Cancelled statement " + id;
    return switch (run.engine().operations().cancel(id, run.operator())) {
      case WAIT_ENDED -> done(cancelled + ", which had not started.", "");
      case STOPPING -> done(cancelled + ".", " The database is asked to stop it.");
      case PASSED_ON -> done(cancelled + ".", " Its process hears of that within a second.");
      case STORE_AWAY ->
          throw noSuchStatement(
              "This process has no statement with the id "
                  + id
                  + ", and the store, which knows the others', does not answer.");
      case NOT_ALLOWED -> throw notAdmin("cancel another user's statement");
      case NOT_FOUND ->
          throw noSuchStatement(
              "No statement has the id " + id + ". It may have ended: see SLUICE SHOW QUERIES.");
      case ONLY_HOLDS ->
          throw noSuchStatement(
              "Statement "
                  + id
                  + " has ended. Its connection keeps the slot for an open transaction or result,"
                  + " and loses it after idleTimeout if anyone waits.");
    };
  }

  /** Sets options of a project, or of the organization if it is null. A null value clears one. */
  Table setOptions(@Nullable String project, Map<Option, @Nullable String> values)
      throws CommandException, Refusal {
    var written = new StringJoiner(", ");
    values.forEach(
        (option, value) -> written.add(option.sqlName() + " = " + Objects.toString(value, "NULL")));
    String owner = project == null ? "the organization" : "project " + quote(project);
    return change(
        "Set " + written + " for " + owner + ".",
        (overrides, policy) -> {
          Overrides changed = overrides;
          for (Option option : values.keySet()) {
            changed =
                project == null
                    ? changed.setOrganizationOption(option, values.get(option))
                    : changed.setProjectOption(policy, project, option, values.get(option));
          }
          return changed;
        });
  }

  Table createReservation(String name, @Nullable Long target) throws CommandException, Refusal {
    long slots = Objects.requireNonNullElse(target, 0L);
    return change(
        "Created reservation " + quote(name) + " with target_job_concurrency = " + slots + ".",
        (overrides, policy) -> overrides.createReservation(policy, name, slots));
  }

  Table alterReservation(String name, @Nullable Long target) throws CommandException, Refusal {
    long slots = Objects.requireNonNullElse(target, 0L);
    return change(
        "Set target_job_concurrency = " + slots + " for reservation " + quote(name) + ".",
        (overrides, policy) -> overrides.alterReservation(policy, name, slots));
  }

  Table dropReservation(String name) throws CommandException, Refusal {
    return change(
        "Dropped reservation " + quote(name) + ", and cancelled any statement that waited for it.",
        (overrides, policy) -> overrides.dropReservation(policy, name));
  }

  Table alterQueue(String name, @Nullable Long limit) throws CommandException, Refusal {
    return change(
        "Set max_concurrent %s for queue %s."
            .formatted(limit == null ? "back to the policy's" : "= " + limit, quote(name)),
        (overrides, policy) -> overrides.setMaxConcurrent(policy, name, limit));
  }

  Table pause(String name) throws CommandException, Refusal {
    return change(
        "Paused queue " + quote(name) + ".", (overrides, policy) -> overrides.pause(policy, name));
  }

  Table resume(String name) throws CommandException, Refusal {
    return change(
        "Resumed queue " + quote(name) + ".",
        (overrides, policy) -> overrides.resume(policy, name));
  }

  Table reset() throws CommandException, Refusal {
    return change("Removed all changes to the policy.", (overrides, policy) -> Overrides.NONE);
  }

  private Table change(String summary, Change change) throws CommandException, Refusal {
    if (!run.operator().admin()) {
      throw notAdmin("change the queues");
    }
    try {
      return done(
          summary,
          run.engine().policies().change(change)
              ? " The store keeps this for all processes."
              : " With no store, changes hold in this process only, and end with the process.");
    } catch (InvalidChangeException e) {
      throw new CommandException(INVALID_VALUE, String.valueOf(e.getMessage()));
    }
  }

  private Table done(String summary, String note) {
    Log.info(run.engine().name() + ", by user " + quote(run.operator().user()) + ": " + summary);
    return REPLY.of(List.of(summary + note));
  }

  private static CommandException noSuchStatement(String message) {
    return new CommandException(NO_SUCH_STATEMENT, message);
  }

  private Refusal notAdmin(String action) {
    return new Refusal(
        Reason.QUERY_REJECTED,
        "user %s is not an admin, and may not %s. Admins are listed under organization.admins."
            .formatted(quote(run.operator().user()), action));
  }
}
