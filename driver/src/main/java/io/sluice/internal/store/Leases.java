package io.sluice.internal.store;

import static io.sluice.internal.store.Timing.earlier;

import io.sluice.internal.queue.Admission;
import io.sluice.internal.queue.Fleet;
import io.sluice.internal.queue.Newcomers;
import io.sluice.internal.queue.QueueInstance;
import io.sluice.internal.queue.Scheduler;
import io.sluice.internal.queue.SharedQueue;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One process's side of the protocol: when to call the store, what to say, and what to do with a
 * reply or without one. It does no I/O and has no thread; whoever drives it makes one call at a
 * time. Guarded by the scheduler's lock.
 */
public final class Leases implements Fleet {
  /** An outage can leave any number of vacant claims, and all processes wait for a long call. */
  private static final int MOST_VACANT = 200;

  private final Scheduler scheduler;
  private final long process;
  private final @Nullable String refusal;
  private final Runnable wake;
  private final Newcomers newcomers;

  /** The claims that the store counts something for, or has yet to hear of. */
  private final List<Claim> active = new ArrayList<>();

  private long sequence;
  private boolean inStep;
  private int processes = 1;
  private @Nullable Pending pending;

  /** When the latest call began or, if it failed, ended. */
  private long calledAt;

  private long heartbeatAt;

  /** When the driver next comes by itself. In the past while it is busy. */
  private long plannedAt;

  private int failures;
  private long failingSince;
  private boolean away;

  private record Pending(List<Claim> claims, Newcomers.Round round) {}

  /**
   * Makes the scheduler's shared queues go by the store.
   *
   * @param refusal what statements are told while the store is away; null to let them run
   * @param wake called, under the lock, when a call is due sooner than {@link #untilDue} said
   */
  public Leases(Scheduler scheduler, long process, @Nullable String refusal, Runnable wake) {
    this.scheduler = scheduler;
    this.process = process;
    this.refusal = refusal;
    this.wake = wake;
    newcomers = new Newcomers(scheduler, Timing.GRACE);
    plannedAt = scheduler.readClock();
    calledAt = plannedAt - Timing.HEARTBEAT;
    heartbeatAt = plannedAt;
    scheduler.join(this);
  }

  @Override
  public Quota quota(SharedQueue queue) {
    return new Claim(this, scheduler, queue);
  }

  @Override
  public void enqueued(Admission admission) {
    if (!away) {
      newcomers.add(admission);
    } else if (refusal != null) {
      newcomers.deny(admission, refusal);
    }
  }

  @Override
  public int divisor() {
    return away && refusal == null ? processes : 0;
  }

  public boolean isAway() {
    return away;
  }

  boolean admitsWhileAway() {
    return refusal == null;
  }

  void changed(Claim claim) {
    if (!claim.active) {
      claim.active = true;
      active.add(claim);
    }
    long now = scheduler.now();
    if (plannedAt - now > 0 && failures == 0) {
      long due = claim.dueAt(now);
      if (due - plannedAt < 0) {
        plannedAt = now;
        wake.run();
      }
    }
  }

  /** The nanoseconds until the next call is due. */
  public long untilDue() {
    long now = scheduler.readClock();
    if (failures > 1) {
      plannedAt = calledAt + (active.isEmpty() ? Timing.HEARTBEAT : Timing.RETRY);
    } else if (!inStep) {
      plannedAt = now;
    } else {
      plannedAt = heartbeatAt;
      for (Claim claim : active) {
        plannedAt = earlier(plannedAt, claim.dueAt(now));
      }
    }
    return plannedAt - now;
  }

  /** Whether the next call is the one of this second that also tells what has not changed. */
  public boolean isHeartbeatDue() {
    return !inStep || scheduler.now() - heartbeatAt >= 0;
  }

  /** Whether the store counts nothing for this process. */
  public boolean isIdle() {
    return active.isEmpty();
  }

  /** Whether a waiter depends on another process freeing a slot. */
  public boolean isWaiting() {
    for (Claim claim : active) {
      if (claim.isFull(true)) {
        return true;
      }
    }
    return false;
  }

  /** The next call. Either {@link #replied} or {@link #failed} must follow. */
  public StoreCall call(@Nullable String status) {
    long now = scheduler.readClock();
    boolean heartbeat = isHeartbeatDue();
    Newcomers.Round round = newcomers.report();
    Set<Claim> claims = new LinkedHashSet<>();
    for (SharedQueue queue : round.queues()) {
      claims.add((Claim) queue.quota());
    }
    // Whoever gets a slot that is handed over will ask for the rest of its chain next.
    boolean keepsSpare = true;
    for (Claim claim : active) {
      keepsSpare &= !claim.isHandingOver(now);
    }
    int vacant = 0;
    for (Claim claim : active) {
      if (!inStep || claim.isWorthReporting(now, heartbeat) || (!keepsSpare && claim.hasIdle())) {
        if (claim.isVacant() && ++vacant > MOST_VACANT) {
          claim.postpone();
        } else {
          claims.add(claim);
        }
      }
    }
    sequence++;
    List<StoreCall.Report> reports = new ArrayList<>(claims.size());
    for (Claim claim : claims) {
      reports.add(claim.report(sequence, round, keepsSpare, now));
    }
    pending = new Pending(List.copyOf(claims), round);
    plannedAt = now;
    calledAt = now;
    if (heartbeat) {
      heartbeatAt = now + Timing.HEARTBEAT;
    }
    return new StoreCall(process, sequence, !inStep, Timing.LEASE, reports, status);
  }

  /**
   * The store has replied to the call.
   *
   * @param reply null if the call was out of step
   * @param listening whether grants made after the call was sent will be heard of
   */
  public void replied(@Nullable Reply reply, boolean listening) {
    Pending answered = Objects.requireNonNull(pending);
    pending = null;
    failures = 0;
    inStep = reply != null;
    if (reply == null) {
      return;
    }
    long now = scheduler.readClock();
    // Just after a restart, the store knows only of those that have called since.
    processes = reply.settling() ? processes : Math.max(1, reply.processes());
    setAway(false);
    List<Claim> claims = answered.claims();
    for (int i = 0; i < claims.size(); i++) {
      claims.get(i).answer(reply.answers().get(i), listening, now);
    }
    useGrants(claims);
    if (!reply.settling()) {
      newcomers.judge(answered.round());
    }
    rest(Claim::isSettled);
  }

  private void rest(Predicate<Claim> done) {
    for (Claim claim : active) {
      if (done.test(claim)) {
        claim.rest();
      }
    }
    active.removeIf(claim -> !claim.active);
  }

  /** The call got no reply. The store may or may not have seen it. */
  public void failed() {
    pending = null;
    inStep = false;
    if (failures++ == 0) {
      failingSince = calledAt;
    }
    calledAt = scheduler.readClock();
    // One failure is never enough: to a process that was frozen, any call seems to have hung.
    if (failures > 1 && calledAt - failingSince >= Timing.AWAY_AFTER) {
      setAway(true);
      // The next call is complete, so it empties these in the store by leaving them out.
      rest(claim -> claim.isVacant() && !claim.queue.isInUse());
    }
  }

  /** No call follows for now. Those that have failed say nothing of the store by the next. */
  public void stop() {
    failures = 0;
    setAway(false);
  }

  /** See {@link Store.Listener}. */
  public void granted(long instance, long callSequence, List<Long> tickets) {
    for (Claim claim : active) {
      if (claim.key == instance && claim.queue.isShared()) {
        claim.overhear(callSequence, tickets, scheduler.readClock());
        useGrants(List.of(claim));
        changed(claim);
        return;
      }
    }
  }

  /** All grants are in before any is used, so that one statement can take its whole chain. */
  private void useGrants(List<Claim> claims) {
    for (Claim claim : claims) {
      claim.queue.dispatch();
    }
    for (Claim claim : claims) {
      claim.endGrants();
    }
    for (Claim claim : claims) {
      claim.queue.dispatch();
    }
  }

  private void setAway(boolean isAway) {
    if (away == isAway) {
      return;
    }
    away = isAway;
    for (Claim claim : active) {
      claim.queue.forgetOthers();
    }
    scheduler.apply(scheduler.policy());
    if (away && refusal != null) {
      for (QueueInstance instance : scheduler.liveInstances()) {
        for (Admission waiter : instance.waiters()) {
          newcomers.deny(waiter, refusal);
        }
      }
    } else if (away) {
      newcomers.judgeAlone();
    }
  }
}
