package io.sluice.internal.queue;

import io.sluice.internal.limit.Limit;
import io.sluice.internal.policy.QueueSpec;
import io.sluice.internal.queue.order.Share;
import io.sluice.internal.queue.order.Waiter;
import io.sluice.internal.queue.order.WaitingRoom;
import io.sluice.internal.queue.stats.Counter;
import io.sluice.internal.queue.stats.Totals;
import io.sluice.internal.support.CachedClock;
import io.sluice.internal.support.Evictor;
import io.sluice.internal.support.IndexedSet;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The slots, places and waiters of one queue under one name. It keeps the accounts and says what
 * they allow, and the {@link Dispatcher} acts on that. Its size comes from a {@link Limit} and its
 * slots from a {@link SlotSource}. Guarded by the scheduler's lock.
 */
public final class QueueInstance extends Evictor.Evictable {
  /** A dynamic limit took time to learn, so its instance outlasts a lull of this length. */
  private static final long DYNAMIC_MEMORY = TimeUnit.MINUTES.toNanos(1);

  /** How often batch work that is held back beside a free slot is looked at again. */
  private static final long BATCH_RECHECK = TimeUnit.MILLISECONDS.toNanos(500);

  // The marks that `countFlow` gives a slot.
  private static final int TIMED_FOR_LIMIT = 1;
  private static final int SLOW = 2;

  private final InstanceRegistry registry;
  private final CachedClock clock;
  private final QueueTemplate template;
  private final IndexedSet.Entry<QueueInstance> entry = new IndexedSet.Entry<>(this);
  private final String key;
  private final String name;
  private final Totals totals = new Totals();
  private final WaitingRoom room;
  private QueueSpec spec;
  private int poolSize;
  private @Nullable PoolCeiling pool;
  private Limit limit;
  private @Nullable QuickSlotReserve reserve;
  private SlotSource source = SlotSource.LOCAL;
  private @Nullable RateWindow rate;

  /** When a slot within the limit was last taken or freed. */
  private long movedAt;

  /** The admission that last overdrew the instance because it had stalled, until that ends. */
  private @Nullable Admission stallOverdraft;

  private long stallOverdraftAt;

  /** For each holder of a slot here that waits, the instance where it waits. */
  private @Nullable List<QueueInstance> awaitedByHolders;

  QueueInstance(InstanceRegistry registry, QueueTemplate template, String key, String name) {
    this.registry = registry;
    this.template = template;
    this.key = key;
    this.name = name;
    clock = registry.clock();
    movedAt = clock.now();
    room = new WaitingRoom(movedAt);
    spec = template.spec();
    poolSize = registry.poolSize();
    limit = template.limit(null, poolSize, movedAt);
    applySpec();
  }

  /** Takes on the template's options, if a reload has changed them. The counts stay. */
  @SuppressWarnings("ReferenceEquality")
  void configure() {
    if (spec != template.spec() || poolSize != registry.poolSize()) {
      spec = template.spec();
      poolSize = registry.poolSize();
      limit = template.limit(limit, poolSize, clock.now());
      applySpec();
    }
  }

  private void applySpec() {
    room.setFair(spec.fair());
    boolean endsAtPool =
        spec.dynamic() && limit.ceiling() == poolSize && spec.maxConcurrent() != poolSize;
    pool = endsAtPool ? new PoolCeiling(poolSize, clock.now()) : null;
    if (reserve == null
        && pool == null
        && spec.fair()
        && limit.ceiling() > 1
        && limit.ceiling() < Integer.MAX_VALUE) {
      reserve = new QuickSlotReserve();
    }
    QueueSpec.Rate specRate = spec.rate();
    if (specRate == null) {
      rate = null;
    } else {
      rate = rate == null ? new RateWindow() : rate;
      rate.configure(specRate);
    }
    if (spec.shared() && source == SlotSource.LOCAL) {
      source = registry.sources().open(this);
    }
    if (places() > 0) {
      source.changed();
    }
    source = spec.shared() ? source : SlotSource.LOCAL;
  }

  /** Returns what tells it from the other instances of its template. */
  public String key() {
    return key;
  }

  public String name() {
    return name;
  }

  public QueueSpec spec() {
    return spec;
  }

  public SlotSource source() {
    return source;
  }

  /** Returns its limit before the slot source has had a say. */
  public Limit ownLimit() {
    return limit;
  }

  /** Returns its waiting room, which callers outside this package must only read. */
  public WaitingRoom room() {
    return room;
  }

  public @Nullable RateWindow rate() {
    return rate;
  }

  public int limit() {
    return source.limit(limit.slots());
  }

  public int running() {
    return room.running();
  }

  public int waiting() {
    return room.size();
  }

  public int places() {
    return users();
  }

  public int runningAnywhere() {
    return running() + source.heldElsewhere();
  }

  public int waitingAnywhere() {
    return waiting() + source.waitingElsewhere();
  }

  /** Returns whether it has a slot for some flow, though not necessarily for every one. */
  public boolean hasFreeSlot() {
    return runningAgainstLimit() < (source == SlotSource.LOCAL ? limit.ceiling() : limit())
        && !spec.paused();
  }

  /** Leaves out the holders that wait in the pool, while that does the queueing. */
  private int runningAgainstLimit() {
    boolean lifted =
        pool != null
            && pool.isLifted(clock.now())
            && (spec.maxConcurrent() == 0 || running() < spec.maxConcurrent());
    return lifted ? Math.min(running(), poolSize - 2) : running();
  }

  /** Returns whether an idle slot is wanted. A new statement of another process can't ask. */
  public boolean isWanted() {
    return waitingAnywhere() > 0 || source.isExhausted();
  }

  public boolean isOverRate() {
    return rate != null
        && rate.started(clock.read()) + rate.reserved() >= source.rate(rate.limit());
  }

  public boolean isOverRateAnywhere() {
    return isOverRate() || source.isOverRate();
  }

  /** Returns whether statements have places in it, or still count against its rate. */
  public boolean isInUse() {
    return places() > 0 || (rate != null && rate.started(clock.now()) > 0);
  }

  /** Returns how long ago a slot last changed hands. */
  public long sinceMoved() {
    return clock.now() - movedAt;
  }

  /** A slot changed hands in another process that long ago. */
  public void movedElsewhere(long nanosAgo) {
    movedAt = clock.now() - Math.min(nanosAgo, sinceMoved());
  }

  public long maxPlaces() {
    return (long)
            (spec.dynamic() ? Math.max(limit(), Math.min(running(), limit.ceiling())) : limit())
        + (spec.maxQueued() == QueueSpec.UNSET ? Integer.MAX_VALUE : spec.maxQueued());
  }

  /** Returns how many waiters of a chain's kind it takes, apart from the bound on its places. */
  public int waiterBound(Chain chain, boolean firstInChain) {
    if (spec.kind() != QueueSpec.Kind.QUEUE) {
      return chain.route().options().maxQueued(chain.route().request().priority());
    } else if (spec.maxQueued() != QueueSpec.UNSET) {
      return spec.maxQueued() == 0 ? 0 : Integer.MAX_VALUE;
    }
    return firstInChain ? QueueSpec.DEFAULT_MAX_QUEUED : Integer.MAX_VALUE;
  }

  /** Returns the number of waiters that count against {@link #waiterBound}. */
  public int waitersLike(Link link) {
    Share project = link.share().project();
    if (spec.kind() != QueueSpec.Kind.QUEUE) {
      return project.waiting(link.batch());
    }
    return spec.fair() ? project.waiting(false) + project.waiting(true) : waiting();
  }

  public void count(Counter counter) {
    totals.add(counter, 1);
    template.totals().add(counter, 1);
  }

  public Totals totals() {
    return totals;
  }

  QueueTemplate template() {
    return template;
  }

  IndexedSet.Entry<QueueInstance> entry() {
    return entry;
  }

  Link link(Chain chain) {
    return new Link(
        this, room.share(chain.route(), chain.isBatch(), registry.evictor()), chain.isBatch());
  }

  boolean isOutOfPlaces() {
    return places() >= maxPlaces();
  }

  /** Returns whether a statement could have a slot now, were nobody waiting. */
  boolean canTake(Link link, FlowAccount account, boolean countsForRates) {
    return hasFreeSlot()
        && hasSlotFor(account, 0)
        && !(countsForRates && isOverRate())
        && (!link.batch() || room.allowsBatch(link.share(), limit(), clock.now()));
  }

  boolean mustAskSource(@Nullable Admission waiter, Link link) {
    return !source.allows(waiter, link.batch());
  }

  /** Returns whether a flow may have a free slot, which may be meant for other flows. */
  private boolean hasSlotFor(FlowAccount account, long waited) {
    if (source != SlotSource.LOCAL) {
      return true;
    }
    int running = runningAgainstLimit();
    if (!limit.allows(account.group(), running)) {
      return false;
    } else if (!spec.fair()) {
      return true;
    } else if (pool != null) {
      return !pool.withholds(account.flow(), running, waiting(), waited);
    }
    return reserve == null || reserve.allows(account.flow(), limit.ceiling(), clock.now());
  }

  /**
   * Returns whether nothing that the policy states keeps a statement out, but only a dynamic limit.
   */
  boolean isLimitedOnlyDynamically() {
    return spec.dynamic()
        && !spec.paused()
        && !isOverRateAnywhere()
        && (spec.maxConcurrent() == 0 || runningAnywhere() < spec.maxConcurrent());
  }

  /** Returns the waiter that should have a slot now. If only time holds it back, sets an alarm. */
  @Nullable Admission nextWaiter() {
    // The reload that removed a queue is about to route its waiters again.
    if (template.isRemoved() || waiting() == 0 || !hasFreeSlot()) {
      return null;
    }
    long now = clock.read();
    if (source.choosesNext()) {
      return source.next();
    }
    Waiter next =
        room.next(
            limit(),
            now,
            waiter -> hasSlotFor(((Admission) waiter).account(), now - waiter.arrivedAt()));
    if (next == null) {
      if (reserve != null && reserve.untilEnd(now) > 0) {
        dispatchAt(now + reserve.untilEnd(now));
      }
      if (room.root().waiting(true) > 0 && room.hasRoomForBatch(limit())) {
        dispatchAt(now + BATCH_RECHECK);
      }
    } else if (rate != null && ((Admission) next).countsForRates() && isOverRate()) {
      if (rate.started(clock.now()) > 0) {
        dispatchAt(rate.expiry(0));
      }
      return null;
    }
    return (Admission) next;
  }

  void dispatchAt(long time) {
    registry.alarms().set(this, time);
  }

  /** A window that was full of reservations alone had no expiry for its waiters' alarm. */
  void rateWindowStarted() {
    if (waiting() > 0 && isOverRate()) {
      dispatchAt(clock.now());
    }
  }

  void reservePlace(Link link) {
    retain();
    room.reservePlace(link.share(), link.batch());
    source.changed();
  }

  void leavePlace(Link link) {
    registry.evictor().release(this);
    room.leavePlace(link.share(), link.batch(), registry.evictor());
    source.changed();
  }

  void addWaiter(Admission waiter) {
    room.add(waiter);
    source.changed();
  }

  void removeWaiter(Admission waiter) {
    room.remove(waiter);
  }

  /** Takes a slot, free or not. */
  void takeSlot(Link link, Admission taker) {
    room.takeSlot(link.share(), link.batch());
    sortAgain(link, taker.account());
    if (spec.dynamic() || running() <= limit()) {
      movedAt = clock.now();
    }
    source.taken(taker);
  }

  /** Sorts the waiters again whose order depends on what an admission runs. */
  void sortAgain(Link link, FlowAccount account) {
    if (room.size() > 0) {
      room.sortAgain(link.share(), account.flow());
      if (account.group() != account.flow()) {
        room.sortAgain(link.share(), account.group());
      }
    }
  }

  /**
   * Counts a slot that was just taken to its flow, and returns the marks for {@link #uncountFlow}.
   */
  int countFlow(FlowAccount account) {
    int marks = reserve != null && reserve.taken(account.flow(), clock.now()) ? SLOW : 0;
    if (spec.dynamic() && limit.taken(account.group(), account.isTimed(), running(), clock.now())) {
      account.requireTiming();
      marks |= TIMED_FOR_LIMIT;
    }
    return marks;
  }

  void uncountFlow(FlowAccount account, int marks) {
    if (reserve != null) {
      reserve.freed(account.flow(), (marks & SLOW) != 0, clock.now());
    }
    if ((marks & TIMED_FOR_LIMIT) != 0) {
      limit.freed(account.group(), account.sample(), clock.now());
    }
  }

  void freeSlot(Link link, Admission holder) {
    room.freeSlot(link.share(), link.batch(), holder.account().charge(), clock.now());
    sortAgain(link, holder.account());
    if (pool != null) {
      pool.slotFreed(clock);
    }
    if (stallOverdraft == holder) {
      stallOverdraft = null;
    }
    if (spec.dynamic() || running() < limit()) {
      movedAt = clock.now();
    }
    source.freed();
  }

  /** Returns whether only the end of running work can let a waiter in. */
  boolean needsAHolderToEnd() {
    return !spec.paused() && runningAnywhere() > 0 && !isOverRateAnywhere();
  }

  /**
   * Returns whether a waiter may overdraw the instance because no slot has been freed for a period.
   * One waiter does so at a time: the next when that one has ended, or is stuck for a period too.
   */
  boolean claimStallOverdraft(Admission waiter, long period) {
    if (!needsAHolderToEnd()
        || sinceMoved() < period
        || (stallOverdraft != null && clock.now() - stallOverdraftAt < period)) {
      return false;
    }
    stallOverdraft = waiter;
    stallOverdraftAt = clock.now();
    return true;
  }

  List<QueueInstance> awaitedByHolders() {
    return awaitedByHolders == null ? List.of() : awaitedByHolders;
  }

  void holderWaitsAt(QueueInstance other) {
    awaitedByHolders = awaitedByHolders == null ? new ArrayList<>(1) : awaitedByHolders;
    awaitedByHolders.add(other);
  }

  void holderStopsWaitingAt(QueueInstance other) {
    List<QueueInstance> awaited = awaitedByHolders();
    awaited.remove(awaited.lastIndexOf(other));
  }

  /** Lets a dynamic limit adjust itself. */
  void tick() {
    configure();
    int before = limit();
    limit.tick(clock.now(), source.load(running(), waiting()));
    if (limit() != before) {
      source.changed();
    }
  }

  /** Returns whether it is the one instance of a queue with no variables and no partitions. */
  boolean isSole() {
    return !spec.isTemplate() && key.equals(spec.name());
  }

  @Override
  protected void evict() {
    if (isSole() && !template.isRemoved()) {
      return;
    }
    long now = clock.now();
    if (rate != null && rate.started(now) > 0) {
      dispatchAt(rate.expiry(rate.started(now) - 1));
    } else if (spec.dynamic() && sinceMoved() < DYNAMIC_MEMORY) {
      dispatchAt(movedAt + DYNAMIC_MEMORY);
    } else if (source.isActive()) {
      dispatchAt(now + Scheduler.TICK);
    } else {
      registry.remove(this);
    }
  }
}
