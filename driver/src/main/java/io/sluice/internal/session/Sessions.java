package io.sluice.internal.session;

import io.sluice.SluiceListener;
import io.sluice.internal.policy.Policy;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.QueueInstance;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Refusal.Reason;
import io.sluice.internal.queue.Scheduler;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What the sessions of one scheduler share. Methods expect the scheduler's lock, but for {@link
 * #open}.
 */
public final class Sessions {
  final Scheduler scheduler;
  final Watch watch;
  final Interrupts interrupts;
  final ThreadHolds holds = new ThreadHolds();
  final PoolWarning poolWarning = new PoolWarning();

  long idleTimeout;
  long transactionQueueTimeout;

  private @Nullable Consumer<Notice> notices;
  private long ids;
  private long rejected;
  private long wouldReject;

  /**
   * @param interrupter runs requests to stop a call, which may block
   * @param wakeSweeper called, under the lock, when {@link #sweep} is due sooner than it last said
   */
  public Sessions(Scheduler scheduler, Executor interrupter, Runnable wakeSweeper) {
    this.scheduler = scheduler;
    watch = new Watch(this, scheduler, wakeSweeper);
    interrupts = new Interrupts(this, scheduler, interrupter);
    readTimeouts(scheduler.policy());
  }

  public Session open(boolean autoCommit) {
    return new Session(this, autoCommit);
  }

  public void apply(Policy policy) {
    readTimeouts(policy);
    scheduler.apply(policy);
  }

  private void readTimeouts(Policy policy) {
    idleTimeout = Chain.nanos(policy.idleTimeout());
    transactionQueueTimeout = Math.max(0, Chain.nanos(policy.transactionQueueTimeout()));
  }

  /** Statements that a {@code deny} rule, or the lack of a rule, has refused. */
  public long rejected() {
    return rejected;
  }

  /** Statements that would have been refused so, but for a dry run. */
  public long wouldReject() {
    return wouldReject;
  }

  /** Makes the ids of statements follow this number. Call before any session is open. */
  public void numberFrom(long base) {
    ids = base;
  }

  /** Gives each notice to the consumer, under the lock. Call before any session is open. */
  public void noticesTo(Consumer<Notice> consumer) {
    notices = consumer;
  }

  void tell(SluiceListener.Kind kind, Call call, @Nullable QueueInstance queue, String message) {
    if (notices != null) {
      notices.accept(Notice.of(kind, call, queue, message));
    }
  }

  /** Tells of a refusal, and returns it. */
  Refusal refuse(Call call, @Nullable QueueInstance queue, Refusal refusal) {
    tell(SluiceListener.Kind.REFUSED, call, queue, String.valueOf(refusal.getMessage()));
    return refusal;
  }

  long nextId() {
    return ++ids;
  }

  /** The call's chain under the current policy, unless that rejects it. */
  Chain check(Call call) throws Refusal {
    Chain routed = Objects.requireNonNull(call.chain);
    Chain chain = scheduler.current(routed, call.sql.isFree() ? null : call.sql);
    if (chain != routed) {
      call.chain = chain;
    }
    String rejection = chain.route().rejection();
    if (rejection != null) {
      if (scheduler.policy().enforce()) {
        rejected++;
        throw refuse(call, null, new Refusal(Reason.QUERY_REJECTED, rejection));
      }
      wouldReject++;
      tell(SluiceListener.Kind.WOULD_REFUSE, call, null, Reason.QUERY_REJECTED + ": " + rejection);
    }
    return chain;
  }

  /** Does what time has made due. Returns the nanoseconds until it must be called again. */
  public long sweep() {
    return watch.sweep();
  }

  /** Ends a call that waits, executes or has a result open. Its caller gets the refusal. */
  public void stop(Call call, Refusal refusal) {
    interrupts.stop(call, refusal);
  }

  /** Every statement that holds an admission, then every one that waits. */
  public List<CallState> describe() {
    return Census.describe(scheduler, watch.watched());
  }

  /** The call that {@link #describe} shows under this id. */
  public @Nullable Call find(long id) {
    return Census.find(scheduler, watch.watched(), id);
  }
}
