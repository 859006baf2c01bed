package io.sluice.internal.session;

import io.sluice.SluiceListener;
import io.sluice.internal.flow.Deadline;
import io.sluice.internal.queue.Decision;
import io.sluice.internal.queue.QueueInstance;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Scheduler;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the statements that arrive, applies {@code deny} rules to them, and reports what happens
 * to them. Guarded by the scheduler's lock.
 */
final class StatementEvents {
  private final Scheduler scheduler;
  private final Consumer<StatementEvent> consumer;
  private long lastId;
  private long rejected;
  private long wouldReject;

  StatementEvents(Scheduler scheduler, long lastId, Consumer<StatementEvent> consumer) {
    this.scheduler = scheduler;
    this.lastId = lastId;
    this.consumer = consumer;
  }

  /** A rule rejects a statement even if its connection has an admission, so this comes first. */
  void arrived(Execution execution) throws Refusal {
    if (execution.id() == 0) {
      execution.setId(++lastId);
    }
    Refusal rejection = execution.requireChain().rejection();
    Deadline deadline = execution.deadline();
    if (rejection == null
        && deadline != null
        && deadline.remaining(scheduler.clock().read()) <= 0) {
      throw refused(
          execution, null, Messages.deadlinePassed(Refusal.Reason.QUEUE_TIMEOUT, deadline));
    } else if (rejection == null) {
      return;
    } else if (scheduler.policy().enforce()) {
      rejected++;
      throw refused(execution, null, rejection);
    }
    wouldReject++;
    publish(SluiceListener.Kind.WOULD_REFUSE, execution, null, rejection::getMessage);
  }

  /** Reports a refusal, and returns it. */
  Refusal refused(Execution execution, @Nullable QueueInstance queue, Refusal refusal) {
    publish(SluiceListener.Kind.REFUSED, execution, queue, refusal::getMessage);
    return refusal;
  }

  /** Reports a decision that a dry run did not carry out. */
  void wouldHaveBeen(Decision decision, Execution execution) {
    if (decision instanceof Decision.Refuse refuse) {
      publish(SluiceListener.Kind.WOULD_REFUSE, execution, refuse.queue(), refuse.reason()::name);
    } else if (decision instanceof Decision.Wait wait) {
      publish(SluiceListener.Kind.WOULD_WAIT, execution, wait.queue(), () -> "");
    }
  }

  void publish(
      SluiceListener.Kind kind,
      Execution execution,
      @Nullable QueueInstance queue,
      Supplier<String> message) {
    consumer.accept(
        new StatementEvent(
            kind,
            execution.id(),
            execution.requireChain().route().request(),
            execution.sql(),
            queue == null ? "" : queue.name(),
            queue == null ? "" : queue.spec().name(),
            execution.waited(),
            message));
  }

  long rejected() {
    return rejected;
  }

  long wouldReject() {
    return wouldReject;
  }
}
