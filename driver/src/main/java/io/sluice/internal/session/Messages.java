package io.sluice.internal.session;

import io.sluice.internal.flow.Deadline;
import io.sluice.internal.policy.QueueSpec;
import io.sluice.internal.queue.Admission;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Decision;
import io.sluice.internal.queue.QueueInstance;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.support.Spelling;
import java.util.Locale;
import java.util.function.Supplier;

/** What callers are told: the reason, the queue and its counts, who holds it and what to change. */
final class Messages {
  static final String DEADLINE_OPTION = "the timeout of its scope or comment";

  private Messages() {}

  static Refusal refused(Decision.Refuse decision, Chain chain, Sessions sessions) {
    QueueReport queue = QueueReport.of(decision.queue(), sessions);
    if (decision.reason() == Refusal.Reason.QUEUE_TIMEOUT) {
      return new Refusal(
          decision.reason(),
          () ->
              "by the times of statements like it, it can't finish before its deadline after waiting for "
                  + queue.get()
                  + " Nothing was executed. Try later, or raise "
                  + DEADLINE_OPTION
                  + ".");
    } else if (decision.reason() == Refusal.Reason.ADMISSION_DENIED) {
      return new Refusal(
          decision.reason(),
          () ->
              "it can't start now in "
                  + queue.get()
                  + " The queue timeout is -1, so the statement may not wait. Try later, or set a timeout.");
    }
    String option =
        decision.queue().spec().kind() == QueueSpec.Kind.QUEUE
            ? "the queue's maxQueued or maxConcurrent"
            : "the project's " + (chain.isBatch() ? "maxQueuedBatch" : "maxQueuedInteractive");
    return new Refusal(
        decision.reason(),
        () -> "no place is left in " + queue.get() + " Try later, or raise " + option + ".");
  }

  static Refusal timedOut(Wait wait, Supplier<String> awaited) {
    return new Refusal(
        Refusal.Reason.QUEUE_TIMEOUT,
        () ->
            "waited %s for %s Nothing was executed. Try later, or raise %s or the queue's limit."
                .formatted(duration(wait.limit()), awaited.get(), wait.limitOption()));
  }

  /** Describes what a connection's statements are waiting for. */
  static Supplier<String> awaited(Admission admission, Sessions sessions) {
    return admission.isWaiting()
        ? QueueReport.of(admission.waitingAt(), sessions)
        : () -> "its connection.";
  }

  static String timeoutOption(Chain chain) {
    return chain.isBatch()
        ? "the rule's queueTimeout, batchQueueTimeout"
        : "the rule's queueTimeout, interactiveQueueTimeout";
  }

  static Refusal ranTooLong(Chain chain) {
    return new Refusal(
        Refusal.Reason.RUN_TIMEOUT,
        () ->
            "the statement ran for longer than the %s that rule %s allows. Make it faster, or raise the rule's maxRunTime."
                .formatted(duration(chain.maxRunTime()), chain.route().rule().number()));
  }

  static Refusal deadlinePassed(Refusal.Reason reason, Deadline deadline) {
    String when =
        reason == Refusal.Reason.RUN_TIMEOUT
            ? "while the statement ran."
            : "before the statement started. Nothing was executed.";
    return new Refusal(
        reason,
        () ->
            "the deadline of %s passed %s Raise %s."
                .formatted(duration(deadline.length()), when, DEADLINE_OPTION));
  }

  static Refusal queryTimeout(Execution execution) {
    long timeout = execution.timeout();
    long waited = execution.waited();
    return new Refusal(
        Refusal.Reason.RUN_TIMEOUT,
        () ->
            "the query timeout of %s passed while the statement ran, after it had waited %s for its turn. Raise the timeout, or the queue's limit."
                .formatted(duration(timeout), duration(waited)));
  }

  static Refusal cancelled(String cause) {
    return new Refusal(
        Refusal.Reason.QUERY_CANCELLED,
        cause + " before the statement started. Nothing was executed.");
  }

  static String overdraft(QueueInstance queue) {
    return "OVERDRAFT: this statement ran over the limit of queue \""
        + Spelling.visible(queue.name())
        + "\", because its thread holds a slot through another connection and would have waited"
        + " for itself.";
  }

  /**
   * @param position 0 if it waits behind another thread on its own connection
   */
  static String waiting(long id, long waited, int position, Supplier<String> awaited) {
    return "WAITING: statement %s has waited %s, and is %sin line for %s"
        .formatted(
            id,
            duration(waited),
            position == 0 ? "" : "at position " + position + " ",
            awaited.get());
  }

  private static String duration(long nanos) {
    long millis = nanos / 1_000_000;
    return millis < 1000 ? millis + " ms" : String.format(Locale.ROOT, "%.1f s", millis / 1e3);
  }
}
