package io.sluice.internal.store;

import io.sluice.internal.queue.Admission;
import io.sluice.internal.queue.Link;
import io.sluice.internal.queue.QueueInstance;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Scheduler;
import io.sluice.internal.queue.SlotSource;
import io.sluice.internal.queue.stats.Counter;
import io.sluice.internal.support.CachedClock;
import io.sluice.internal.support.Nanos;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One process's side of the protocol with the store: when to sync, what to say, and what to do with
 * a reply or without one. It does no I/O and has no thread. Whoever drives it makes one sync at a
 * time. Guarded by the scheduler's lock.
 */
public final class Leases implements SlotSource.Provider {
  /** An outage can leave any number of vacant claims, and all processes wait for a long sync. */
  private static final int MAX_VACANT_REPORTS = 200;

  private record PendingSync(List<Claim> claims, UnconfirmedWaiters.Round round) {}

  private final Scheduler scheduler;
  private final CachedClock clock;
  private final long process;
  private final @Nullable String refusal;
  private final Runnable wake;
  private final UnconfirmedWaiters unconfirmed;
  private final List<Claim> active = new ArrayList<>();
  private long sequence;

  /**
   * Whether the store has seen the last sync, so that the next may report only what has changed.
   */
  private boolean inStep;

  private int processes = 1;
  private @Nullable PendingSync pending;

  /** When the latest sync began or, if it failed, ended. */
  private long syncedAt;

  private long heartbeatAt;

  /** When the driving thread next wakes by itself. It is in the past while that thread is busy. */
  private long plannedAt;

  private int failures;
  private long failingSince;
  private boolean away;

  /**
   * Makes the scheduler's shared queues get their slots from the store.
   *
   * @param refusal what statements are told while the store is away, or null to let them run
   * @param wake runs, under the lock, when a sync is due sooner than {@link #untilDue} said
   */
  public Leases(Scheduler scheduler, long process, @Nullable String refusal, Runnable wake) {
    this.scheduler = scheduler;
    this.process = process;
    this.refusal = refusal;
    this.wake = wake;
    clock = scheduler.clock();
    unconfirmed = new UnconfirmedWaiters(scheduler);
    plannedAt = clock.read();
    syncedAt = plannedAt - ProtocolTimes.HEARTBEAT;
    heartbeatAt = plannedAt;
    scheduler.setSlotSources(this);
  }

  @Override
  public SlotSource open(QueueInstance instance) {
    return new Claim(this, clock, instance);
  }

  @Override
  public void enqueued(Admission admission) {
    if (!away) {
      unconfirmed.add(admission);
    } else if (refusal != null) {
      refuseIfShared(admission, refusal);
    }
  }

  public boolean isAway() {
    return away;
  }

  /** Returns whether the store is away and this process goes on with its share of each limit. */
  boolean runsAlone() {
    return away && refusal == null;
  }

  int shareOf(int whole) {
    return !runsAlone() || whole == 0 ? whole : Math.max(1, whole / processes);
  }

  void changed(Claim claim, boolean becomesActive) {
    if (becomesActive) {
      active.add(claim);
    }
    long now = clock.now();
    if (plannedAt - now > 0 && failures == 0 && claim.dueAt(now) - plannedAt < 0) {
      plannedAt = now;
      wake.run();
    }
  }

  /** Returns the nanoseconds until the next sync is due. */
  public long untilDue() {
    long now = clock.read();
    if (failures > 1) {
      plannedAt = syncedAt + (active.isEmpty() ? ProtocolTimes.HEARTBEAT : ProtocolTimes.RETRY);
    } else if (!inStep) {
      plannedAt = now;
    } else {
      plannedAt = heartbeatAt;
      for (Claim claim : active) {
        plannedAt = Nanos.earlier(plannedAt, claim.dueAt(now));
      }
    }
    return plannedAt - now;
  }

  /**
   * Returns whether the next sync is the one of this second that also tells what has not changed.
   */
  public boolean isHeartbeatDue() {
    return !inStep || clock.now() - heartbeatAt >= 0;
  }

  /** Returns whether the store counts nothing for this process. */
  public boolean isIdle() {
    return active.isEmpty();
  }

  /** Returns whether a waiter depends on another process freeing a slot. */
  public boolean isWaiting() {
    return active.stream().anyMatch(claim -> claim.isFull(true));
  }

  /** Returns the next request. Either {@link #replied} or {@link #failed} must follow. */
  public SyncRequest request(@Nullable String status) {
    long now = clock.read();
    boolean heartbeat = isHeartbeatDue();
    UnconfirmedWaiters.Round round = unconfirmed.report();
    Set<Claim> claims = new LinkedHashSet<>(round.tallies().keySet());
    // Whoever gets a slot that is handed over will ask for the rest of its chain next.
    boolean keepsSpare = active.stream().noneMatch(claim -> claim.isHandingOver(now));
    int vacant = 0;
    for (Claim claim : active) {
      if (!inStep || claim.isWorthReporting(now, heartbeat) || (!keepsSpare && claim.idle() > 0)) {
        if (claim.isVacant() && ++vacant > MAX_VACANT_REPORTS) {
          claim.postpone();
        } else {
          claims.add(claim);
        }
      }
    }
    sequence++;
    List<SyncRequest.Report> reports = new ArrayList<>(claims.size());
    for (Claim claim : claims) {
      reports.add(claim.report(sequence, round.of(claim), keepsSpare, now));
    }
    pending = new PendingSync(List.copyOf(claims), round);
    plannedAt = now;
    syncedAt = now;
    heartbeatAt = heartbeat ? now + ProtocolTimes.HEARTBEAT : heartbeatAt;
    return new SyncRequest(process, sequence, !inStep, ProtocolTimes.LEASE, reports, status);
  }

  /**
   * The store has replied to the request.
   *
   * @param reply null if the request was out of step
   * @param listening whether this process will hear of grants made after it sent the request
   */
  public void replied(@Nullable SyncReply reply, boolean listening) {
    PendingSync answered = Objects.requireNonNull(pending);
    pending = null;
    failures = 0;
    inStep = reply != null;
    if (reply == null) {
      return;
    }
    long now = clock.read();
    // Just after a restart, the store knows only of the processes that have synced since.
    processes = reply.settling() ? processes : Math.max(1, reply.processes());
    setAway(false);
    for (int i = 0; i < answered.claims.size(); i++) {
      answered.claims.get(i).hear(reply.answers().get(i), listening, now);
    }
    useGrants(answered.claims);
    if (!reply.settling()) {
      unconfirmed.confirm(answered.round);
    }
    deactivate(Claim::isSettled);
  }

  /** The request got no reply. The store may or may not have seen it. */
  public void failed() {
    pending = null;
    inStep = false;
    if (failures++ == 0) {
      failingSince = syncedAt;
    }
    syncedAt = clock.read();
    // One failure is never enough, since to a process that was frozen any sync seems to have hung.
    if (failures > 1 && syncedAt - failingSince >= ProtocolTimes.AWAY_AFTER) {
      setAway(true);
      // The next request is complete, so it empties these in the store by leaving them out.
      deactivate(claim -> claim.isVacant() && !claim.instance().isInUse());
    }
  }

  /** No sync follows for now. By the time of the next, those that failed will say nothing. */
  public void stop() {
    failures = 0;
    setAway(false);
  }

  /** See {@link Store.Listener}. */
  public void granted(long instance, long syncSequence, List<Long> tickets) {
    for (Claim claim : active) {
      if (claim.hasKey(instance)) {
        claim.overhear(syncSequence, tickets, clock.read());
        useGrants(List.of(claim));
        changed(claim, false);
        return;
      }
    }
  }

  /** All grants are in before any is used, so that one statement can take its whole chain. */
  private void useGrants(List<Claim> claims) {
    claims.forEach(claim -> scheduler.dispatch(claim.instance()));
    claims.forEach(Claim::endGrants);
    claims.forEach(claim -> scheduler.dispatch(claim.instance()));
  }

  private void deactivate(Predicate<Claim> done) {
    active.stream().filter(done).forEach(Claim::deactivate);
    active.removeIf(claim -> !claim.isActive());
  }

  private void setAway(boolean isAway) {
    if (away == isAway) {
      return;
    }
    away = isAway;
    active.forEach(Claim::forgetRemote);
    useGrants(List.copyOf(active));
    if (away && refusal != null) {
      for (Admission waiter : scheduler.waiters()) {
        refuseIfShared(waiter, refusal);
      }
    } else if (away) {
      unconfirmed.confirmLocally();
    }
  }

  /** Refuses a waiter if it still needs a slot that only the store can give. */
  private void refuseIfShared(Admission waiter, String detail) {
    List<Link> links = waiter.links();
    if (waiter.isWaiting()
        && links.stream().skip(waiter.step()).anyMatch(link -> Claim.of(link) != null)) {
      scheduler.refuse(
          waiter, Counter.REFUSED, new Refusal(Refusal.Reason.ADMISSION_DENIED, detail));
    }
  }
}
