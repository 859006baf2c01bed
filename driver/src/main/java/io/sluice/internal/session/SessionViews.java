package io.sluice.internal.session;

import io.sluice.internal.queue.Admission;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.QueueInstance;
import io.sluice.internal.queue.Scheduler;
import io.sluice.internal.queue.SchedulerLock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lists the executions that hold an admission or wait for one. The methods take the lock
 * themselves, for a slice of the sessions at a time, and sort without it.
 */
public final class SessionViews {
  /** A waiter and its place in line. In a fair queue, this order is an estimate of the true one. */
  private record InLine(
      Execution execution, Chain chain, QueueInstance queue, long turn, long waited) {
    static final Comparator<InLine> ORDER =
        Comparator.<InLine, Boolean>comparing(waiter -> waiter.chain.isBatch())
            .thenComparingLong(InLine::turn);
  }

  private final Sessions sessions;
  private final Scheduler scheduler;
  private final SchedulerLock lock;

  SessionViews(Sessions sessions) {
    this.sessions = sessions;
    scheduler = sessions.scheduler();
    lock = scheduler.lock();
  }

  /** Returns every statement that holds an admission, and then every one that waits. */
  public List<ExecutionState> describe() {
    Map<Long, ExecutionState> holders = new LinkedHashMap<>();
    var waiters = new IdentityHashMap<Execution, InLine>();
    List<Session> active = activeSessions();
    List<ExecutionState> running = new ArrayList<>();
    List<InLine> waiting = new ArrayList<>(active.size());
    lock.forEach(
        active,
        session -> {
          shownExecutions(session).forEach(execution -> running.add(describeHolder(execution)));
          InLine waiter = inLine(session.admission());
          if (waiter != null) {
            waiting.add(waiter);
          }
        });
    // A session that has just begun to wait is listed twice.
    running.forEach(state -> holders.put(state.id(), state));
    waiting.removeIf(
        waiter ->
            waiters.put(waiter.execution, waiter) != null
                || holders.containsKey(waiter.execution.id()));
    waiting.sort(InLine.ORDER);

    Map<QueueInstance, List<ExecutionState>> byQueue = new LinkedHashMap<>();
    for (InLine waiter : waiting) {
      List<ExecutionState> line = byQueue.computeIfAbsent(waiter.queue, queue -> new ArrayList<>());
      line.add(
          new ExecutionState(
              waiter.execution.id(),
              ExecutionState.Phase.WAITING,
              waiter.chain,
              waiter.execution.sql(),
              waiter.queue.name(),
              line.size() + 1,
              waiter.waited,
              0));
    }
    List<ExecutionState> all = new ArrayList<>(holders.values());
    byQueue.values().forEach(all::addAll);
    return all;
  }

  /** Returns the execution that {@link #describe} shows under an id, if there is one. */
  public @Nullable Execution find(long id) {
    List<Execution> found = new ArrayList<>();
    Consumer<@Nullable Execution> check =
        execution -> {
          if (execution != null && execution.id() == id) {
            found.add(execution);
          }
        };
    lock.forEach(
        activeSessions(),
        session -> {
          session.open().list().forEach(check);
          check.accept(session.lastEnded());
          check.accept(session.gate().waiter());
        });
    return found.isEmpty() ? null : found.get(0);
  }

  /** Says where a waiting execution stands. Returns null if its wait has ended meanwhile. */
  @Nullable String describeWait(Execution execution) {
    Admission admission = execution.session().admission();
    InLine own = lock.get(() -> inLine(admission));
    int position = own != null && own.execution == execution ? position(own) : 0;
    Supplier<String> message =
        lock.get(
            () -> {
              if (!execution.isWaiting()) {
                return null;
              }
              long waited =
                  scheduler.clock().read() - execution.waitState(scheduler.clock()).startedAt();
              Supplier<String> awaited = Messages.awaited(admission, sessions);
              return () -> Messages.waiting(execution.id(), waited, position, awaited);
            });
    return message == null ? null : message.get();
  }

  private int position(InLine own) {
    int[] ahead = {0};
    lock.forEach(
        scheduler.waiters(),
        admission -> {
          InLine other = admission.isInRoomOf(own.queue) ? inLine(admission) : null;
          ahead[0] += other != null && InLine.ORDER.compare(other, own) < 0 ? 1 : 0;
        });
    return ahead[0] + 1;
  }

  private List<Session> activeSessions() {
    List<IdleTracker> watched;
    List<Admission> waiters;
    lock.lock();
    try {
      scheduler.clock().read();
      watched = sessions.monitor().watched().snapshot();
      waiters = scheduler.waiters();
    } finally {
      lock.unlock();
    }
    List<Session> active = new ArrayList<>(watched.size() + waiters.size());
    watched.forEach(tracker -> active.add(tracker.session()));
    waiters.forEach(waiter -> active.add(((AdmissionGate) waiter.owner()).session()));
    return active;
  }

  private @Nullable InLine inLine(Admission admission) {
    Execution waiter = ((AdmissionGate) admission.owner()).waiter();
    if (waiter == null) {
      return null;
    }
    long waited = scheduler.clock().now() - waiter.waitState(scheduler.clock()).startedAt();
    return new InLine(
        waiter, admission.requireChain(), admission.waitingAt(), admission.turn(), waited);
  }

  /**
   * Returns the executions that are in the real driver, or else the one that best stands for it.
   */
  private static List<Execution> shownExecutions(Session session) {
    if (!session.admission().isHeld()) {
      return List.of();
    }
    List<Execution> inDriver = new ArrayList<>(1);
    Execution latest = session.lastEnded();
    boolean latestHasFetched = false;
    for (Execution execution : session.open().list()) {
      if (execution.isInDriver()) {
        inDriver.add(execution);
      } else if (execution.hasFetched() || !latestHasFetched) {
        latest = execution;
        latestHasFetched = execution.hasFetched();
      }
    }
    return inDriver.isEmpty() && latest != null ? List.of(latest) : inDriver;
  }

  private ExecutionState describeHolder(Execution execution) {
    boolean running = execution.isInDriver() || (!execution.isOver() && execution.hasFetched());
    return new ExecutionState(
        execution.id(),
        running ? ExecutionState.Phase.RUNNING : ExecutionState.Phase.IDLE,
        execution.requireChain(),
        execution.sql(),
        "",
        0,
        execution.waited(),
        scheduler.clock().now() - execution.startedAt());
  }
}
