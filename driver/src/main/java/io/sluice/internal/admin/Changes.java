package io.sluice.internal.admin;

import static io.sluice.internal.support.Spelling.quote;

import io.sluice.internal.policy.InvalidChangeException;
import io.sluice.internal.policy.Option;
import io.sluice.internal.policy.Overrides;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Refusal.Reason;
import io.sluice.internal.runtime.Operations.Change;
import io.sluice.internal.support.Log;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The commands that do something: who may, and what they answer. */
final class Changes {
  static final Layout<String> REPLY = new Layout<String>().text("message", message -> message);

  /** A null value clears the option. */
  record Setting(Option option, @Nullable String value) {
    @Override
    public String toString() {
      return option.sqlName() + " = " + (value == null ? "NULL" : value);
    }
  }

  private Changes() {}

  static Table cancel(Invocation run, long id) throws CommandException, Refusal {
    return switch (run.engine().operations().cancel(id, run.operator())) {
      case WAIT_ENDED -> done(run, "Cancelled statement " + id + ", which had not started.", "");
      case STOPPING ->
          done(run, "Cancelled statement " + id + ".", " The database is asked to stop it.");
      case PASSED_ON ->
          done(
              run,
              "Cancelled statement " + id + ".",
              " Its process hears of that within a second.");
      case STORE_AWAY ->
          throw new CommandException(
              CommandException.Kind.NO_SUCH_STATEMENT,
              "This process has no statement with the id "
                  + id
                  + ", and the store, which knows the others', does not answer.");
      case NOT_ALLOWED -> throw notAdmin(run, "cancel another user's statement");
      case NOT_FOUND ->
          throw new CommandException(
              CommandException.Kind.NO_SUCH_STATEMENT,
              "No statement has the id " + id + ". It may have ended: see SLUICE SHOW QUERIES.");
      case ONLY_HOLDS ->
          throw new CommandException(
              CommandException.Kind.NO_SUCH_STATEMENT,
              "Statement "
                  + id
                  + " has ended. Its connection keeps the slot for an open transaction or result,"
                  + " and loses it after idleTimeout if anyone waits.");
    };
  }

  /** Of a project, or with none of the organization. */
  static Table setOptions(Invocation run, @Nullable String project, List<Setting> settings)
      throws CommandException, Refusal {
    return change(
        run,
        "Set %s for %s."
            .formatted(
                settings.stream().map(Setting::toString).collect(Collectors.joining(", ")),
                project == null ? "the organization" : "project " + quote(project)),
        (overrides, policy) -> {
          Overrides changed = overrides;
          for (Setting setting : settings) {
            changed =
                project == null
                    ? changed.setOrganizationOption(setting.option, setting.value)
                    : changed.setProjectOption(policy, project, setting.option, setting.value);
          }
          return changed;
        });
  }

  static Table createReservation(Invocation run, String name, @Nullable Long target)
      throws CommandException, Refusal {
    long slots = Objects.requireNonNullElse(target, 0L);
    return change(
        run,
        "Created reservation " + quote(name) + " with target_job_concurrency = " + slots + ".",
        (overrides, policy) -> overrides.createReservation(policy, name, slots));
  }

  static Table alterReservation(Invocation run, String name, @Nullable Long target)
      throws CommandException, Refusal {
    long slots = Objects.requireNonNullElse(target, 0L);
    return change(
        run,
        "Set target_job_concurrency = " + slots + " for reservation " + quote(name) + ".",
        (overrides, policy) -> overrides.alterReservation(policy, name, slots));
  }

  static Table dropReservation(Invocation run, String name) throws CommandException, Refusal {
    return change(
        run,
        "Dropped reservation " + quote(name) + ", and cancelled any statement that waited for it.",
        (overrides, policy) -> overrides.dropReservation(policy, name));
  }

  static Table alterQueue(Invocation run, String name, @Nullable Long limit)
      throws CommandException, Refusal {
    return change(
        run,
        "Set max_concurrent %s for queue %s."
            .formatted(limit == null ? "back to the policy's" : "= " + limit, quote(name)),
        (overrides, policy) -> overrides.setMaxConcurrent(policy, name, limit));
  }

  static Table pause(Invocation run, String name) throws CommandException, Refusal {
    return change(
        run,
        "Paused queue " + quote(name) + ".",
        (overrides, policy) -> overrides.pause(policy, name));
  }

  static Table resume(Invocation run, String name) throws CommandException, Refusal {
    return change(
        run,
        "Resumed queue " + quote(name) + ".",
        (overrides, policy) -> overrides.resume(policy, name));
  }

  static Table reset(Invocation run) throws CommandException, Refusal {
    return change(run, "Removed all changes to the policy.", (overrides, policy) -> Overrides.NONE);
  }

  private static Table change(Invocation run, String summary, Change change)
      throws CommandException, Refusal {
    if (!run.operator().admin()) {
      throw notAdmin(run, "change the queues");
    }
    try {
      return done(
          run,
          summary,
          run.engine().operations().change(change)
              ? " The store keeps this for all processes."
              : " With no store, changes hold in this process only, and end with the process.");
    } catch (InvalidChangeException e) {
      throw new CommandException(
          CommandException.Kind.INVALID_VALUE, String.valueOf(e.getMessage()));
    }
  }

  private static Table done(Invocation run, String summary, String note) {
    Log.info(run.engine().name() + ", by user " + quote(run.operator().user()) + ": " + summary);
    return REPLY.of(List.of(summary + note));
  }

  private static Refusal notAdmin(Invocation run, String deed) {
    return new Refusal(
        Reason.QUERY_REJECTED,
        "user %s is not an admin, and may not %s. Admins are listed under organization.admins."
            .formatted(quote(run.operator().user()), deed));
  }
}
