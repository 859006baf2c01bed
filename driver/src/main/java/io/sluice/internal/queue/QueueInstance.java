package io.sluice.internal.queue;

import io.sluice.internal.policy.QueueRef;
import io.sluice.internal.policy.QueueSpec;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The slots, places and waiters of one queue under one name. It keeps the accounts and says what
 * they allow; the {@link Scheduler} acts on that. Guarded by the scheduler's lock.
 */
public final class QueueInstance extends Forgettable {
  /** A dynamic limit took time to learn, so it outlasts a lull. */
  private static final long DYNAMIC_MEMORY = TimeUnit.MINUTES.toNanos(1);

  /** How often batch work that is held back beside a free slot is looked at again. */
  private static final long BATCH_RECHECK = TimeUnit.MILLISECONDS.toNanos(500);

  final Template template;
  final long[] totals = new long[Counter.COUNT];
  private final Scheduler scheduler;
  private final String key;
  private final String name;
  final Share root = new Share(null, "");
  final BatchLimit batchLimit;

  @Nullable LoadMeter meter;
  @Nullable RateWindow rate;
  @Nullable WaitingRoom room;

  /** Null unless a store makes its limit hold over many processes. */
  @Nullable SharedQueue shared;

  private int limit;
  private boolean paused;

  /** The places that {@code maxQueued} adds to the limit, where it is set. */
  private int extraPlaces;

  private int running;
  private int runningProjects;
  private long grants;

  /** When a slot within the limit was last taken or freed. */
  long movedAt;

  /** Who overdrew it last because it had stalled, until that admission ends; and when. */
  @Nullable Admission rescued;

  long rescuedAt;

  Alarms.@Nullable Alarm alarm;

  QueueInstance(Scheduler scheduler, Template template, String key, String name) {
    this.scheduler = scheduler;
    this.template = template;
    this.key = key;
    this.name = name;
    movedAt = scheduler.now();
    batchLimit = new BatchLimit(movedAt);
    configure();
  }

  /** Tells instances of one template apart, whatever characters the name and partition hold. */
  static String key(QueueRef queue) {
    if (!queue.spec().partitioned()) {
      return queue.name();
    }
    return queue.name().length() + ":" + queue.name() + queue.partition();
  }

  /** Takes on the template's current options. */
  void configure() {
    QueueSpec spec = template.spec;
    paused = spec.paused();
    extraPlaces = spec.maxQueued() == QueueSpec.UNSET ? Integer.MAX_VALUE : spec.maxQueued();
    if (!spec.dynamic()) {
      meter = null;
    } else if (meter == null) {
      meter = new LoadMeter(spec.maxConcurrent(), scheduler.now());
    } else {
      meter.dynamicLimit.ceiling(spec.maxConcurrent());
    }
    share(spec.shared() ? scheduler.fleet : null);
    updateLimit();
    QueueSpec.Rate specRate = spec.rate();
    if (specRate == null) {
      rate = null;
    } else {
      rate = rate == null ? new RateWindow() : rate;
      rate.configure(shared == null ? specRate : shared.rate(specRate));
    }
  }

  private void share(@Nullable Fleet fleet) {
    if (fleet != null && shared == null) {
      shared = new SharedQueue(scheduler, fleet, this);
    }
    if (places > 0) {
      changed();
    }
    shared = fleet == null ? null : shared;
  }

  private void changed() {
    if (shared != null) {
      shared.quota.changed();
    }
  }

  int ownLimit() {
    return meter == null ? spec().maxConcurrent() : meter.dynamicLimit.limit();
  }

  void updateLimit() {
    limit = shared == null ? ownLimit() : shared.limit(ownLimit());
  }

  /** Tells it from the other instances of its template. */
  public String key() {
    return key;
  }

  public String name() {
    return name;
  }

  public QueueSpec spec() {
    return template.spec;
  }

  public int limit() {
    return limit;
  }

  public int running() {
    return running;
  }

  /** With the slots of other processes, as last heard. */
  public int runningAnywhere() {
    return shared == null ? running : running + shared.elsewhere.held();
  }

  public int waitingAnywhere() {
    return shared == null ? waiting() : waiting() + shared.elsewhere.waiting();
  }

  /** Whether a slot that lies idle is wanted. Other processes' newcomers can't ask for it. */
  public boolean isWanted() {
    return waitingAnywhere() > 0 || isFullAnywhere();
  }

  boolean isFullAnywhere() {
    return shared != null && runningAnywhere() >= limit;
  }

  public int waiting() {
    return room == null ? 0 : room.size();
  }

  /** Interactive before batch, each by arrival. */
  public List<Admission> waiters() {
    return room == null ? List.of() : room.waiters();
  }

  /** Whether its rate, rather than its limit, is what holds statements up. */
  public boolean isOverRate() {
    return rate != null && !rate.hasRoom(scheduler.readClock());
  }

  public boolean isOverRateAnywhere() {
    return isOverRate() || (shared != null && shared.elsewhere.overRate());
  }

  public void count(Counter counter) {
    totals[counter.index]++;
    template.totals[counter.index]++;
  }

  Link link(Chain chain, Unused unused) {
    if (!spec().fair() && !chain.batch) {
      return new Link(this, root, root, false);
    }
    Share project = root.child(chain.route().request().project(), unused);
    project.weight = chain.route().options().weight();
    Share share =
        spec().fair() ? project.child(chain.route().request().partition(), unused) : project;
    return new Link(this, project, share, chain.batch);
  }

  long maxPlaces() {
    return (long) limit + extraPlaces;
  }

  /** Whether the places that an explicit {@code maxQueued} allows are all reserved. */
  boolean isOutOfPlaces() {
    return places - limit >= extraPlaces;
  }

  /** How many waiters of a chain's kind the room takes, where no {@code maxQueued} says. */
  int waiterBound(Chain chain, boolean firstInChain) {
    if (spec().kind() != QueueSpec.Kind.QUEUE) {
      return chain.route().options().maxQueued(chain.route().request().priority());
    }
    if (spec().maxQueued() != QueueSpec.UNSET) {
      return spec().maxQueued() == 0 ? 0 : Integer.MAX_VALUE;
    }
    return firstInChain ? QueueSpec.DEFAULT_MAX_QUEUED : Integer.MAX_VALUE;
  }

  /** The waiters that count against {@link #waiterBound}. */
  int waitersLike(Link link) {
    if (spec().kind() != QueueSpec.Kind.QUEUE) {
      return link.project().waiting(link.batch());
    }
    return spec().fair() ? link.project().waiting(false) + link.project().waiting(true) : waiting();
  }

  /** Whether the link may have a slot now, were nobody waiting. */
  boolean canTake(Link link, boolean counted) {
    return (hasFreeSlot() || (hasSpareSlot() && link.isNewcomer()))
        && !(counted && isOverRate())
        && (!link.batch() || batchLimit.allows(link.project(), limit, running, scheduler.now()));
  }

  /** Whether the store, if there is one, lets the admission have a slot too. */
  boolean isLeased(Admission admission, Link link) {
    return shared == null || shared.allows(admission, link);
  }

  boolean hasFreeSlot() {
    return running < limit && !paused;
  }

  /**
   * A dynamic limit is a guess, and one statement more harms no database. So below its ceiling a
   * fair queue has a slot for a project that runs nothing while another runs several. A short query
   * would otherwise wait for a long one to end, which is worse than it fares with no limit.
   */
  private boolean hasSpareSlot() {
    return meter != null
        && running == limit
        && runningProjects < running
        && limit != spec().maxConcurrent()
        && spec().fair()
        && shared == null
        && !paused;
  }

  /** Whether only the end of running work can let a waiter in, and none has ended for so long. */
  boolean isStalled(long period, long now) {
    return !paused && runningAnywhere() > 0 && !isOverRateAnywhere() && now - movedAt >= period;
  }

  /** The waiter that should have a slot now. If only time holds it back, sets an alarm. */
  @Nullable Admission next() {
    if (room == null || !(hasFreeSlot() || hasSpareSlot())) {
      return null;
    }
    long now = scheduler.readClock();
    if (shared != null && shared.isDecidedByStore()) {
      return shared.next();
    }
    Admission next = hasFreeSlot() ? room.next(batchLimit, limit, running, now) : room.newcomer();
    if (next == null) {
      if (hasFreeSlot() && batchLimit.hasRoom(limit)) {
        scheduler.alarms.set(this, now + BATCH_RECHECK);
      }
    } else if (next.counted && rate != null && !rate.hasRoom(now)) {
      if (rate.hasStarts(now)) {
        scheduler.alarms.set(this, rate.firstExpiry());
      }
      return null;
    }
    return next;
  }

  void reservePlace(Link link) {
    places++;
    for (Share share = link.share(); share.parent != null; share = share.parent) {
      share.places++;
    }
    if (link.batch()) {
      batchLimit.enter(link.project());
    }
    changed();
  }

  void leavePlace(Link link, Unused unused) {
    unused.leave(this);
    for (Share share = link.share(); share.parent != null; share = share.parent) {
      unused.leave(share);
    }
    if (link.batch()) {
      batchLimit.leave(link.project());
    }
    changed();
  }

  void startWaiting(Admission waiter, Link link) {
    if (room == null) {
      room = new WaitingRoom(root);
    }
    room.add(waiter, link, spec().fair());
    changed();
  }

  void stopWaiting(Admission waiter, Link link) {
    if (room != null) {
      room.remove(waiter, link, spec().fair());
      if (room.size() == 0) {
        room = null;
      }
    }
  }

  /** Takes a slot, free or not. Returns the rate window that the admission must start in. */
  @Nullable RateWindow takeSlot(Link link, Admission taker, boolean counted) {
    if (++running <= limit) {
      movedAt = scheduler.now();
    }
    if (meter != null && running >= limit) {
      meter.reached();
    }
    grants++;
    book(link, 1);
    if (shared != null) {
      shared.quota.taken(taker);
    }
    if (!counted || rate == null) {
      return null;
    }
    rate.reserve();
    return rate;
  }

  void freeSlot(Link link, Admission holder) {
    batchLimit.noteDemand(running, scheduler.now());
    if (rescued == holder) {
      rescued = null;
    }
    if (--running < limit) {
      movedAt = scheduler.now();
    }
    book(link, -1);
    if (shared != null) {
      shared.quota.freed();
    }
  }

  private void book(Link link, int change) {
    if (link.share() == root) {
      return;
    }
    for (Share share = link.share(); share.parent != null; share = share.parent) {
      share.running += change;
      if (change > 0) {
        share.served = grants;
      }
    }
    if (link.project().running == Math.max(0, change)) {
      runningProjects += change;
    }
    if (link.batch()) {
      batchLimit.addRunning(link.project(), change);
    }
    if (room != null && spec().fair()) {
      room.reorder(link.share(), true);
    }
  }

  void tick(long now) {
    if (meter != null) {
      int before = limit;
      meter.tick(now, running, waiting(), shared);
      updateLimit();
      if (limit != before) {
        changed();
      }
    }
  }

  /** Whether it is the one instance of a queue with no variables and no partitions. */
  boolean isSole() {
    return !spec().isTemplate() && key.equals(spec().name());
  }

  boolean isInUse(long now) {
    return places > 0 || (rate != null && rate.hasStarts(now));
  }

  @Override
  boolean forget(long now) {
    if (isSole() && !template.removed) {
      return false;
    }
    if (rate != null && rate.hasStarts(now)) {
      scheduler.alarms.set(this, rate.lastExpiry());
      return false;
    }
    if (meter != null && now - meter.lastUsed() < DYNAMIC_MEMORY) {
      scheduler.alarms.set(this, meter.lastUsed() + DYNAMIC_MEMORY);
      return false;
    }
    if (shared != null && shared.quota.isActive()) {
      scheduler.alarms.set(this, now + Scheduler.TICK);
      return false;
    }
    template.instances.remove(key, this);
    scheduler.instances.forgotten(this);
    return true;
  }
}
