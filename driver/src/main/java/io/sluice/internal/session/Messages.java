package io.sluice.internal.session;

import io.sluice.Priority;
import io.sluice.internal.policy.QueueSpec;
import io.sluice.internal.policy.match.Request;
import io.sluice.internal.queue.Admission;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.QueueInstance;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Refusal.Reason;
import io.sluice.internal.support.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** What callers are told: the reason, the queue and its counts, who holds it, what to change. */
final class Messages {
  /** A storm of refusals must stay cheap, however many sessions there are. */
  private static final int MAX_SESSIONS_SEEN = 1000;

  private static final int MAX_HOLDERS_NAMED = 3;

  private Messages() {}

  static Refusal full(QueueInstance queue, Chain chain, Sessions sessions) {
    String option;
    if (queue.spec().kind() == QueueSpec.Kind.QUEUE) {
      option = "the queue's maxQueued or maxConcurrent";
    } else {
      option = "the project's " + (isBatch(chain) ? "maxQueuedBatch" : "maxQueuedInteractive");
    }
    return new Refusal(
        Reason.QUERY_QUEUE_FULL,
        "no place is left in "
            + describe(queue, sessions)
            + " Try later, or raise "
            + option
            + ".");
  }

  static Refusal denied(QueueInstance queue, Sessions sessions) {
    return new Refusal(
        Reason.ADMISSION_DENIED,
        "it can't start now in "
            + describe(queue, sessions)
            + " The queue timeout is -1, so the statement may not wait. Try later, or set a"
            + " timeout.");
  }

  static Refusal timedOut(Call call, Sessions sessions) {
    Trouble trouble = call.trouble();
    return new Refusal(
        Reason.QUEUE_TIMEOUT,
        "waited "
            + duration(trouble.waitLimit)
            + " for "
            + awaited(call, sessions)
            + " Nothing was executed. Try later, or raise "
            + trouble.waitOption
            + " or the queue's limit.");
  }

  static String timeoutOption(Chain chain) {
    return isBatch(chain)
        ? "the rule's queueTimeout, batchQueueTimeout"
        : "the rule's queueTimeout, interactiveQueueTimeout";
  }

  static Refusal ranTooLong(Chain chain) {
    return new Refusal(
        Reason.RUN_TIMEOUT,
        "the statement ran for longer than the "
            + duration(chain.maxRunTime())
            + " that rule "
            + chain.route().rule().number()
            + " allows. Make it faster, or raise the rule's maxRunTime.");
  }

  static Refusal queryTimeout(Call call) {
    return new Refusal(
        Reason.RUN_TIMEOUT,
        "the query timeout of "
            + duration(call.timeout())
            + " passed while the statement ran, after it had waited "
            + duration(call.trouble().waited)
            + " for its turn. Raise the timeout, or the queue's limit.");
  }

  static Refusal cancelled(String cause) {
    return new Refusal(
        Reason.QUERY_CANCELLED, cause + " before the statement started. Nothing was executed.");
  }

  static String overdraft(QueueInstance queue) {
    return "OVERDRAFT: this statement ran over the limit of queue \""
        + Spelling.visible(queue.name())
        + "\", because its thread holds a slot through another connection and would have waited"
        + " for itself.";
  }

  static String waiting(Call call, Sessions sessions) {
    Admission admission = call.session.admission;
    String position = "";
    if (call.session.gate.waiter == call) {
      position = "at position " + (admission.waitingAt().waiters().indexOf(admission) + 1) + " ";
    }
    return "WAITING: statement "
        + call.id
        + " has waited "
        + duration(sessions.scheduler.readClock() - call.trouble().arrivedAt)
        + ", and is "
        + position
        + "in line for "
        + awaited(call, sessions);
  }

  private static String awaited(Call call, Sessions sessions) {
    Admission admission = call.session.admission;
    return admission.isWaiting() ? describe(admission.waitingAt(), sessions) : "its connection.";
  }

  private static String describe(QueueInstance queue, Sessions sessions) {
    String state = "";
    if (queue.spec().paused()) {
      state = ", paused";
    } else if (queue.isOverRateAnywhere()) {
      state = ", at its rate limit";
    }
    return "queue \"%s\" (%d of %d running, %d waiting%s).%s"
        .formatted(
            Spelling.visible(queue.name()),
            queue.runningAnywhere(),
            queue.limit(),
            queue.waitingAnywhere(),
            state,
            holders(queue, sessions));
  }

  private static String holders(QueueInstance queue, Sessions sessions) {
    Map<String, Integer> slots = new LinkedHashMap<>();
    List<Session> watched = sessions.watch.watched();
    for (Session session : watched.subList(0, Math.min(watched.size(), MAX_SESSIONS_SEEN))) {
      Chain chain = session.admission.chain();
      if (chain != null && session.admission.holds(queue)) {
        slots.merge(who(chain.route().request()), 1, Integer::sum);
      }
    }
    if (queue.runningAnywhere() > queue.running()) {
      slots.put("other processes", queue.runningAnywhere() - queue.running());
    }
    if (slots.isEmpty()) {
      return "";
    }
    return slots.entrySet().stream()
        .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
        .limit(MAX_HOLDERS_NAMED)
        .map(holder -> holder.getValue() + " by " + holder.getKey())
        .collect(
            Collectors.joining(
                ", ", " Slots held: ", slots.size() > MAX_HOLDERS_NAMED ? ", and more." : "."));
  }

  private static String who(Request request) {
    String user = "user \"" + request.user() + "\"";
    return Spelling.visible(
        request.source().isEmpty() ? user : user + " from \"" + request.source() + "\"");
  }

  private static boolean isBatch(Chain chain) {
    return chain.route().request().priority() == Priority.BATCH;
  }

  private static String duration(long nanos) {
    long millis = nanos / 1_000_000;
    return millis < 1000 ? millis + " ms" : String.format(Locale.ROOT, "%.1f s", millis / 1e3);
  }
}
