package io.sluice.internal.session;

import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Scheduler;
import io.sluice.internal.support.Nanos;
import java.util.IdentityHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens the sessions of one scheduler, and holds what they share. Public methods take the lock. */
public final class Sessions {
  private final Scheduler scheduler;
  private final StatementEvents events;
  private final SessionMonitor monitor;
  private final Canceller canceller;
  private final PoolCensus pools;

  /** A thread-local would keep Sluice's class loader alive in a container's threads. */
  private final IdentityHashMap<Thread, ThreadSessions> byThread = new IdentityHashMap<>();

  /**
   * @param lastId the ids of statements follow this number
   * @param consumer gets each event under the lock
   * @param cancelExecutor runs the cancels of statements in the database, which may block
   * @param wakeSweeper runs, under the lock, when {@link #sweep} is due sooner than it last said
   */
  public Sessions(
      Scheduler scheduler,
      long lastId,
      Consumer<StatementEvent> consumer,
      Executor cancelExecutor,
      Runnable wakeSweeper) {
    this.scheduler = scheduler;
    events = new StatementEvents(scheduler, lastId, consumer);
    monitor = new SessionMonitor(this, wakeSweeper);
    canceller = new Canceller(scheduler, events, cancelExecutor);
    pools = new PoolCensus(scheduler);
  }

  public Session open(boolean autoCommit) {
    return new Session(this, autoCommit);
  }

  /** Returns the number of statements that a {@code deny} rule, or the lack of a rule, refused. */
  public long rejected() {
    return scheduler.lock().get(events::rejected);
  }

  /** Returns the number of statements that would have been rejected, but for a dry run. */
  public long wouldReject() {
    return scheduler.lock().get(events::wouldReject);
  }

  /** Does what time has made due, and returns the nanoseconds until it must be called again. */
  public long sweep() {
    return monitor.sweep();
  }

  /** Ends an execution that waits, executes or has a result open. Its caller gets the refusal. */
  public void stop(Execution execution, Refusal refusal) {
    scheduler.lock().run(() -> canceller.stop(execution, refusal));
  }

  /** Takes note of a new {@linkplain Pool#setSize size} of a pool. */
  public void poolResized() {
    scheduler.lock().run(pools::report);
  }

  public SessionViews views() {
    return new SessionViews(this);
  }

  Scheduler scheduler() {
    return scheduler;
  }

  StatementEvents events() {
    return events;
  }

  SessionMonitor monitor() {
    return monitor;
  }

  Canceller canceller() {
    return canceller;
  }

  PoolCensus pools() {
    return pools;
  }

  long idleTimeout() {
    return Nanos.of(scheduler.policy().idleTimeout());
  }

  @Nullable ThreadSessions of(Thread thread) {
    return byThread.get(thread);
  }

  ThreadSessions join(Thread thread, Session session) {
    ThreadSessions joined = byThread.computeIfAbsent(thread, ThreadSessions::new);
    joined.add(session);
    return joined;
  }

  void leave(@Nullable ThreadSessions thread, Session session) {
    if (thread != null && !thread.remove(session)) {
      byThread.remove(thread.thread());
    }
  }

  /** Returns whether nothing is remembered of any session. */
  boolean isEmpty() {
    return byThread.isEmpty() && monitor.isEmpty();
  }
}
