package io.sluice.internal.store;

import static io.sluice.internal.store.Timing.earlier;

import io.sluice.internal.queue.Admission;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Demand;
import io.sluice.internal.queue.Demand.Want;
import io.sluice.internal.queue.Fleet;
import io.sluice.internal.queue.Newcomers;
import io.sluice.internal.queue.QueueInstance;
import io.sluice.internal.queue.Scheduler;
import io.sluice.internal.queue.SharedQueue;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * This process's part in one shared instance.
 *
 * <p>The limit is exact because of one rule: nothing starts unless {@code running < held}, and the
 * store never counts fewer slots for this process than {@code held}. A report lowers {@code held}
 * before it is sent, and only a grant made on the latest report raises it. So it does not matter
 * which calls, replies and notifications get lost, repeated or overtaken.
 *
 * <p>The order is kept by the reuse window. A grant opens it, and until it closes, as many
 * statements as were granted may run at once without asking. While others wait nothing extends it,
 * and slots from before it are not reused at all. Batch work and queues with a rate reuse nothing,
 * since the store has to count each of their admissions.
 */
final class Claim implements Fleet.Quota {
  private static final double LOAD_MEMORY = 2e9;

  private final Leases leases;
  private final Scheduler scheduler;
  private final QueueInstance instance;
  final SharedQueue queue;
  final long key;

  private int held;

  private long reuseUntil;

  /** How many slots the window lends, and how many of them are in use. */
  private int lent;

  private int borrowed;

  /** Whether a slot has been reused since the latest report. If not, spare ones are given back. */
  private boolean reused;

  // The latest report, and what has been granted on it.
  private long sequence = -1;
  private long reportedAt;
  private boolean reportedEmpty = true;
  private final Map<Long, Want> ungranted = new HashMap<>();
  private int grants;

  /** Waiters that have a grant and have yet to take it. Empty whenever the lock is free. */
  private final Set<Admission> named = new LinkedHashSet<>();

  // The latest answer.
  private boolean contended;
  private boolean full;
  private boolean fullForBatch;
  private long pollAt;
  private long servedAt;
  private boolean setsLimit;

  /** The slots in use, averaged over the last seconds. */
  private double load;

  private boolean dirty;

  /** Whether {@link Leases} has it on its list. */
  boolean active;

  Claim(Leases leases, Scheduler scheduler, SharedQueue queue) {
    this.leases = leases;
    this.scheduler = scheduler;
    this.queue = queue;
    instance = queue.instance();
    key = Keys.of(instance.spec().id(), instance.key());
    reuseUntil = scheduler.now();
    reportedAt = reuseUntil - Timing.REUSE;
  }

  @Override
  public boolean allows(Admission admission, boolean batch) {
    if (leases.isAway()) {
      return leases.admitsWhileAway();
    }
    return isNamed(admission) || (!batch && spare(scheduler.readClock()) > named.size());
  }

  private boolean isNamed(Admission admission) {
    return !named.isEmpty() && named.contains(admission) && instance.running() < held;
  }

  @Override
  public @Nullable Admission granted() {
    if (!named.isEmpty()) {
      for (Admission admission : named) {
        if (queue.isAt(admission) && isNamed(admission)) {
          return admission;
        }
      }
    }
    return null;
  }

  /** The free slots that may be reused now. */
  private int spare(long now) {
    if (now - reuseUntil >= 0 || instance.spec().rate() != null) {
      return 0;
    }
    return Math.max(0, Math.min(held - instance.running(), lent - borrowed));
  }

  /** The spare slots that are worth keeping: one that is needed elsewhere is not kept idle. */
  private int kept(long now) {
    return contended && !queue.hasInteractiveWaiter() ? 0 : spare(now);
  }

  @Override
  public void taken(Admission admission) {
    reused |= named.isEmpty() || !named.remove(admission);
    borrowed++;
    if (!dirty) {
      changed();
    }
  }

  @Override
  public void freed() {
    borrowed = Math.max(0, borrowed - 1);
    changed();
  }

  @Override
  public void changed() {
    dirty = true;
    leases.changed(this);
  }

  @Override
  public boolean isFull(boolean batch) {
    return batch ? fullForBatch : full;
  }

  @Override
  public boolean isContended() {
    return contended;
  }

  @Override
  public boolean isActive() {
    return active;
  }

  /** When the store must next hear of it, heartbeats aside. */
  long dueAt(long now) {
    long due = dirty ? reportedAt + Timing.REUSE : now + Chain.FOREVER;
    int idle = held - instance.running();
    if (idle > 0) {
      due = earlier(due, kept(now) < idle ? now : reuseUntil);
    }
    if (queue.lacksOnlyGrant() && (spare(now) == 0 || !queue.hasInteractiveWaiter())) {
      due = earlier(due, isFull(!queue.hasInteractiveWaiter()) ? pollAt : now);
    }
    return due;
  }

  /** Whether a call that is made anyway should carry it. */
  boolean isWorthReporting(long now, boolean heartbeat) {
    return dueAt(now + Timing.REUSE / 4) - now <= Timing.REUSE / 4
        || (heartbeat && instance.running() > 0);
  }

  boolean hasIdle() {
    return held > instance.running();
  }

  /** Whether its next report gives up a slot that another process waits for. */
  boolean isHandingOver(long now) {
    return contended && held - instance.running() > kept(now);
  }

  StoreCall.Report report(long callSequence, Newcomers.Round round, boolean keepsSpare, long now) {
    Demand demand = queue.demand(round);
    held = queue.isShared() ? demand.running() + (keepsSpare && reused ? kept(now) : 0) : 0;
    load += (demand.running() - load) * Math.min(1, (now - reportedAt) / LOAD_MEMORY);
    sequence = callSequence;
    reportedAt = now;
    reportedEmpty = held == 0 && demand.places() == 0;
    dirty = false;
    reused = false;
    grants = 0;
    ungranted.clear();
    for (Want want : demand.wants()) {
      ungranted.put(want.ticket(), want);
    }
    // A head start keeps the limit with one process for long enough to try out another.
    return new StoreCall.Report(key, held, (float) (setsLimit ? 2 * load + 1 : load), demand);
  }

  void answer(Reply.Answer answer, boolean listening, long now) {
    queue.hear(answer.elsewhere(), answer.limit(), answer.setsLimit());
    contended = answer.contended();
    setsLimit = answer.setsLimit() && (setsLimit || answer.elsewhere().places() > 0);
    if (!fullForBatch) {
      servedAt = now;
    }
    if (accept(answer.granted(), now) && !contended) {
      reuseUntil = now + Timing.REUSE;
      lent = held;
      borrowed = instance.running();
    }
    long poll =
        listening
            ? Timing.POLL_LISTENING
            : Math.max(Timing.POLL_SOONEST, Math.min(Timing.POLL_LATEST, (now - servedAt) / 4));
    pollAt = now + (answer.retryIn() > 0 ? Math.min(poll, answer.retryIn()) : poll);
  }

  /** Takes in grants that another process's call has made. */
  void overhear(long callSequence, List<Long> tickets, long now) {
    if (callSequence == sequence) {
      contended = true;
      accept(tickets, now);
    }
  }

  /** The tickets are all that were granted on the latest report, so some may be known already. */
  private boolean accept(List<Long> tickets, long now) {
    if (now - reportedAt >= Timing.GRANT_LIFE) {
      full = false;
      fullForBatch = false;
      dirty = true;
      return false;
    }
    for (; grants < tickets.size(); grants++) {
      if (now - reuseUntil >= 0) {
        reuseUntil = now + Timing.REUSE;
        lent = 0;
        borrowed = 0;
      }
      lent++;
      held++;
      servedAt = now;
      dirty = true;
      Want want = ungranted.remove(tickets.get(grants));
      if (want != null && want.isCurrent()) {
        named.add(want.admission());
      }
    }
    full = false;
    fullForBatch = false;
    for (Want want : ungranted.values()) {
      full |= !want.early() && !want.batch();
      fullForBatch |= !want.early();
    }
    return true;
  }

  /** Grants that their waiters could not take become spare. */
  void endGrants() {
    named.clear();
  }

  /** It leaves the list, and what it has heard of the others goes stale. */
  void rest() {
    active = false;
    contended = false;
    queue.forgetOthers();
  }

  /** Whether it has no slot, grant or place, so that its report could tell only of the past. */
  boolean isVacant() {
    return reportedEmpty && !queue.hasPlaces();
  }

  /** Leaves its report to a later call. */
  void postpone() {
    dirty = true;
  }

  /** Whether the store has heard all that there is to say, and counts nothing for it. */
  boolean isSettled() {
    return reportedEmpty && !dirty;
  }
}
