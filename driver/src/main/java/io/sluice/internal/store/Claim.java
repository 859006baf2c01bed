package io.sluice.internal.store;

import io.sluice.internal.limit.Limit;
import io.sluice.internal.queue.Admission;
import io.sluice.internal.queue.Link;
import io.sluice.internal.queue.QueueInstance;
import io.sluice.internal.queue.SlotSource;
import io.sluice.internal.support.CachedClock;
import io.sluice.internal.support.Nanos;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * This process's part in one shared instance, and that instance's source of slots.
 *
 * <p>The limit is exact because of one rule: nothing starts unless {@code running < held}, and the
 * store never counts fewer slots for this process than {@code held}. A report lowers {@code held}
 * before it is sent, and only a grant made on the latest report raises it. So it does not matter
 * which requests, replies and notifications get lost, repeated or overtaken.
 *
 * <p>The reuse window keeps the order. A grant opens it, and until it closes, as many statements as
 * were granted may run at once without asking. While other processes wait nothing extends it, and
 * slots from before it are not reused at all. Batch work and queues with a rate reuse nothing,
 * since the store has to count each of their admissions.
 */
final class Claim implements SlotSource {
  private final Leases leases;
  private final CachedClock clock;
  private final QueueInstance instance;
  private final SharedLimit limit;
  private final long key;
  private int held;

  // The reuse window: when it closes, how many slots it covers, and how many of them are in use.
  private long reuseUntil;
  private int reusable;
  private int reusableInUse;

  /** Whether a slot has been reused since the latest report. If not, spare ones are given back. */
  private boolean reused;

  // The latest report, and what has been granted on it.
  private long sequence = -1;
  private long reportedAt;
  private boolean reportedEmpty = true;
  private boolean changedSinceReport;
  private final Map<Long, SlotRequest> ungranted = new HashMap<>();
  private int grants;

  /** The waiters that have a grant and have yet to take it. Empty whenever the lock is free. */
  private final Set<Admission> granted = new LinkedHashSet<>();

  // The latest answer.
  private RemoteUsage remote = RemoteUsage.NONE;
  private boolean contended;
  private boolean full;
  private boolean fullForBatch;
  private long pollAt;
  private long servedAt;

  /** Whether the store counts something for it, or has yet to hear of it. */
  private boolean active;

  Claim(Leases leases, CachedClock clock, QueueInstance instance) {
    this.leases = leases;
    this.clock = clock;
    this.instance = instance;
    limit = new SharedLimit(instance);
    key = NameHash.of(instance.spec().id(), instance.key());
    reuseUntil = clock.now();
    reportedAt = reuseUntil - ProtocolTimes.REUSE;
  }

  /** Returns the claim of a link's instance, or null if that is not shared. */
  static @Nullable Claim of(Link link) {
    return link.instance().source() instanceof Claim claim ? claim : null;
  }

  @Override
  public int limit(int own) {
    return leases.shareOf(limit.whole(own));
  }

  @Override
  public int rate(int whole) {
    return leases.shareOf(whole);
  }

  @Override
  public boolean allows(@Nullable Admission waiter, boolean batch) {
    if (leases.isAway()) {
      return !choosesNext();
    }
    return hasGrant(waiter) || (!batch && spare(clock.read()) > granted.size());
  }

  @Override
  public boolean isUndecided(boolean batch) {
    return choosesNext() && !isFull(batch);
  }

  @Override
  public boolean choosesNext() {
    return !leases.runsAlone();
  }

  /** Batch work only ever starts on a grant of its own. */
  @Override
  public @Nullable Admission next() {
    for (Admission waiter : granted) {
      if (waiter.isInRoomOf(instance) && hasGrant(waiter)) {
        return waiter;
      }
    }
    Admission first = (Admission) instance.room().firstInteractive();
    return first != null && allows(first, false) ? first : null;
  }

  @Override
  public void taken(Admission admission) {
    reused |= granted.isEmpty() || !granted.remove(admission);
    reusableInUse++;
    if (!changedSinceReport) {
      changed();
    }
  }

  @Override
  public void freed() {
    reusableInUse = Math.max(0, reusableInUse - 1);
    changed();
  }

  @Override
  public void changed() {
    changedSinceReport = true;
    leases.changed(this, !active);
    active = true;
  }

  @Override
  public int heldElsewhere() {
    return remote.held();
  }

  @Override
  public int waitingElsewhere() {
    return remote.waiting();
  }

  @Override
  public boolean isOverRate() {
    return remote.overRate();
  }

  @Override
  public boolean isExhausted() {
    return instance.runningAnywhere() >= instance.limit();
  }

  @Override
  public Limit.@Nullable Load load(int running, int waiting) {
    return choosesNext() ? limit.load(running, waiting, remote) : null;
  }

  @Override
  public boolean isActive() {
    return active;
  }

  QueueInstance instance() {
    return instance;
  }

  RemoteUsage remote() {
    return remote;
  }

  /** Returns whether the store knows it by this key, and a reload has not stopped sharing it. */
  boolean hasKey(long instanceKey) {
    return key == instanceKey && instance.source() == this;
  }

  /** Returns whether the store last said that it has no slot for such a waiter. */
  boolean isFull(boolean batch) {
    return batch ? fullForBatch : full;
  }

  /** Returns whether other processes were last heard to wait. */
  boolean isContended() {
    return contended;
  }

  private boolean hasGrant(@Nullable Admission waiter) {
    return !granted.isEmpty() && granted.contains(waiter) && instance.running() < held;
  }

  /** Returns the number of free slots that may be reused now. */
  private int spare(long now) {
    if (now - reuseUntil >= 0 || instance.rate() != null) {
      return 0;
    }
    return Math.max(0, Math.min(idle(), reusable - reusableInUse));
  }

  /** Returns the spare slots worth keeping. One that another process needs is not kept idle. */
  private int worthKeeping(long now) {
    return contended && !hasInteractiveWaiter() ? 0 : spare(now);
  }

  private boolean hasInteractiveWaiter() {
    return instance.room().root().waiting(false) > 0;
  }

  /** Returns the number of slots that the store counts for this process and nothing runs on. */
  int idle() {
    return held - instance.running();
  }

  /** Returns when the store must next hear of it, apart from heartbeats. */
  long dueAt(long now) {
    long due = changedSinceReport ? reportedAt + ProtocolTimes.REUSE : now + Nanos.FOREVER;
    if (idle() > 0) {
      due = Nanos.earlier(due, worthKeeping(now) < idle() ? now : reuseUntil);
    }
    boolean needsGrant =
        instance.waiting() > 0 && instance.hasFreeSlot() && instance.source() == this;
    if (needsGrant && (spare(now) == 0 || !hasInteractiveWaiter())) {
      due = Nanos.earlier(due, isFull(!hasInteractiveWaiter()) ? pollAt : now);
    }
    return due;
  }

  /** Returns whether a sync that is made anyway should carry its report. */
  boolean isWorthReporting(long now, boolean heartbeat) {
    long soon = ProtocolTimes.REUSE / 4;
    return dueAt(now + soon) - now <= soon || (heartbeat && instance.running() > 0);
  }

  /** Returns whether its next report gives up a slot that another process waits for. */
  boolean isHandingOver(long now) {
    return contended && idle() > worthKeeping(now);
  }

  SyncRequest.Report report(
      long syncSequence, UnconfirmedWaiters.Tally unconfirmed, boolean keepsSpare, long now) {
    int slots = limit.whole(instance.ownLimit().slots());
    boolean shared = instance.source() == this;
    Demand demand =
        shared ? Demand.of(instance, slots, unconfirmed, now) : Demand.none(instance.spec(), slots);
    float bid = limit.bid(demand.running(), now - reportedAt);
    held = demand.running() + (shared && keepsSpare && reused ? worthKeeping(now) : 0);
    sequence = syncSequence;
    reportedAt = now;
    reportedEmpty = held == 0 && demand.places() == 0;
    changedSinceReport = false;
    reused = false;
    grants = 0;
    ungranted.clear();
    demand.requests().forEach(request -> ungranted.put(request.ticket(), request));
    return new SyncRequest.Report(key, held, bid, demand);
  }

  void hear(SyncReply.Answer answer, boolean listening, long now) {
    remote = answer.remote();
    instance.movedElsewhere(remote.sinceMoved());
    limit.hear(answer, now);
    contended = answer.contended();
    if (!fullForBatch) {
      servedAt = now;
    }
    if (accept(answer.granted(), now) && !contended) {
      reuseUntil = now + ProtocolTimes.REUSE;
      reusable = held;
      reusableInUse = instance.running();
    }
    long poll = ProtocolTimes.pollInterval(listening, now - servedAt);
    pollAt = now + (answer.retryIn() > 0 ? Math.min(poll, answer.retryIn()) : poll);
  }

  /** Takes in grants that another process's sync has made. */
  void overhear(long syncSequence, List<Long> tickets, long now) {
    if (syncSequence == sequence) {
      contended = true;
      accept(tickets, now);
    }
  }

  /** The tickets are all that were granted on the latest report, so some may be known already. */
  private boolean accept(List<Long> tickets, long now) {
    full = false;
    fullForBatch = false;
    if (now - reportedAt >= ProtocolTimes.GRANT_LIFE) {
      changedSinceReport = true;
      return false;
    }
    for (; grants < tickets.size(); grants++) {
      if (now - reuseUntil >= 0) {
        reuseUntil = now + ProtocolTimes.REUSE;
        reusable = 0;
        reusableInUse = 0;
      }
      reusable++;
      held++;
      servedAt = now;
      changedSinceReport = true;
      SlotRequest request = ungranted.remove(tickets.get(grants));
      if (request != null && request.isStillWaiting()) {
        granted.add(request.admission());
      }
    }
    for (SlotRequest request : ungranted.values()) {
      full |= !request.early() && !request.batch();
      fullForBatch |= !request.early();
    }
    return true;
  }

  /** Grants that their waiters could not take become spare slots. */
  void endGrants() {
    granted.clear();
  }

  /** What it has heard of the other processes is too old to go by. */
  void forgetRemote() {
    remote = RemoteUsage.NONE;
  }

  void deactivate() {
    active = false;
    contended = false;
    forgetRemote();
  }

  /**
   * Returns whether it has no slot, grant or place, so that its report could tell only of the past.
   */
  boolean isVacant() {
    return reportedEmpty && instance.places() == 0;
  }

  /** Leaves its report to a later sync. */
  void postpone() {
    changedSinceReport = true;
  }

  /** Returns whether the store has heard all that there is to say, and counts nothing for it. */
  boolean isSettled() {
    return reportedEmpty && !changedSinceReport;
  }
}
