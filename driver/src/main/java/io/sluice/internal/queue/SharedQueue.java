package io.sluice.internal.queue;

import io.sluice.internal.limit.DynamicLimit;
import io.sluice.internal.policy.QueueSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * An instance whose limit holds over many processes: what this one tells the store about it, and
 * what it has heard. Guarded by the scheduler's lock.
 */
public final class SharedQueue {
  private static final double DECAY = 0.9;
  private static final long LATELY = TimeUnit.SECONDS.toNanos(1);

  private final Scheduler scheduler;
  private final Fleet fleet;
  final QueueInstance instance;
  final Fleet.Quota quota;
  Elsewhere elsewhere = Elsewhere.NONE;

  /** The dynamic limit that another process has set; 0 while this one sets it. */
  private int followed;

  // The slots in use over the last ticks.
  private double usedHere;
  private double usedAnywhere;

  SharedQueue(Scheduler scheduler, Fleet fleet, QueueInstance instance) {
    this.scheduler = scheduler;
    this.fleet = fleet;
    this.instance = instance;
    quota = fleet.quota(this);
  }

  public QueueInstance instance() {
    return instance;
  }

  public Fleet.Quota quota() {
    return quota;
  }

  /** False once a new policy has made the queue one that each process counts alone. */
  public boolean isShared() {
    return instance.shared == this;
  }

  /** Whether a waiter would start, were the store to allow it. */
  public boolean lacksOnlyGrant() {
    return instance.waiting() > 0 && instance.hasFreeSlot() && isShared();
  }

  public boolean hasPlaces() {
    return instance.places > 0;
  }

  /** Whether statements have places in it, or still count against its rate. */
  public boolean isInUse() {
    return instance.isInUse(scheduler.now());
  }

  public boolean hasInteractiveWaiter() {
    return instance.root.interactive != null;
  }

  public boolean isAt(Admission waiter) {
    return waiter.inRoom && waiter.waitingAt() == instance;
  }

  public Demand demand(Newcomers.Round round) {
    long now = scheduler.now();
    boolean shared = isShared();
    List<Demand.Project> projects = new ArrayList<>();
    List<Demand.Partition> partitions = new ArrayList<>();
    if (shared) {
      describeShares(projects, partitions);
    }
    Newcomers.Tally newcomers = round.at(instance);
    return new Demand(
        instance.spec(),
        undivided(instance.ownLimit()),
        shared ? instance.running() : 0,
        shared ? instance.waiting() : 0,
        shared ? instance.places : 0,
        newcomers.places,
        instance.maxPlaces(),
        now - instance.movedAt,
        instance.batchLimit.needed(instance.running(), now),
        newcomers.bound,
        shared && instance.rate != null
            ? instance.rate.describe(instance.spec().rate(), now)
            : Demand.Rate.NONE,
        shared && !instance.spec().paused() ? Wants.of(instance, newcomers.early, now) : List.of(),
        projects,
        partitions);
  }

  private void describeShares(List<Demand.Project> projects, List<Demand.Partition> partitions) {
    for (Share project : instance.root.children()) {
      if (project.places == 0) {
        continue;
      }
      projects.add(
          new Demand.Project(
              project.key,
              project.weight,
              project.running,
              project.batchRunning,
              project.waiting(false),
              project.waiting(true)));
      for (Share partition : project.children()) {
        if (partition.running > 0) {
          partitions.add(new Demand.Partition(project.key, partition.key, partition.running));
        }
      }
    }
  }

  /** Takes in the store's answer. */
  public void hear(Elsewhere others, int limit, boolean setsLimit) {
    elsewhere = others;
    if (others.still() < scheduler.now() - instance.movedAt) {
      instance.movedAt = scheduler.now() - others.still();
    }
    LoadMeter meter = instance.meter;
    if (meter != null && setsLimit && followed != 0) {
      meter.dynamicLimit.adopt(followed);
    }
    followed = meter == null || setsLimit ? 0 : limit;
    instance.updateLimit();
  }

  /** What was heard is too old to go by. */
  public void forgetOthers() {
    elsewhere = Elsewhere.NONE;
  }

  /** Starts whoever the quota now allows. */
  public void dispatch() {
    scheduler.dispatcher.dispatch(instance);
  }

  /** Whether the store, rather than this process alone, says who is next. */
  boolean isDecidedByStore() {
    return fleet.divisor() == 0;
  }

  /** The process that sets a dynamic limit takes its own statements for a sample of all. */
  void tick(DynamicLimit limit, long ended, boolean reached, long now) {
    int running = instance.runningAnywhere();
    usedHere = DECAY * usedHere + instance.running();
    usedAnywhere = DECAY * usedAnywhere + running;
    if (followed == 0 && isDecidedByStore()) {
      long endedAnywhere = Math.round(ended * Math.max(1, usedAnywhere / Math.max(1, usedHere)));
      limit.tick(
          now,
          running,
          instance.waiting() + elsewhere.waiting(),
          Math.max(endedAnywhere, elsewhere.still() < LATELY ? 1 : 0),
          reached || running >= limit.limit());
    }
  }

  int limit(int own) {
    return share(undivided(own));
  }

  QueueSpec.Rate rate(QueueSpec.Rate whole) {
    return new QueueSpec.Rate(share(whole.limit()), whole.period());
  }

  private int undivided(int own) {
    QueueSpec spec = instance.spec();
    if (followed == 0 || !spec.dynamic()) {
      return own;
    }
    return spec.maxConcurrent() == 0 ? followed : Math.min(followed, spec.maxConcurrent());
  }

  private int share(int whole) {
    return isDecidedByStore() || whole == 0 ? whole : Math.max(1, whole / fleet.divisor());
  }

  boolean allows(Admission admission, Link link) {
    return !scheduler.policy().enforce() || quota.allows(admission, link.batch());
  }

  /** Whether a waiter is known to wait for more than the store's word. */
  boolean isBusy(Link link) {
    return !isDecidedByStore() || !instance.hasFreeSlot() || quota.isFull(link.batch());
  }

  /** The waiter that the store lets start. Batch work only ever starts by name. */
  @Nullable Admission next() {
    Admission next = quota.granted();
    Line line = instance.root.interactive;
    if (next == null && line != null && quota.allows(line.first(), false)) {
      return line.first();
    }
    return next;
  }

  /** The waiters elsewhere that {@link QueueInstance#waitersLike} would count. */
  int waitersLike(Link link, Chain chain) {
    QueueSpec spec = instance.spec();
    Elsewhere.Waiters project = elsewhere.byProject().apply(chain.route().request().project());
    if (spec.kind() == QueueSpec.Kind.QUEUE) {
      return spec.fair() ? project.interactive() + project.batch() : elsewhere.waiting();
    }
    if (link.batch()) {
      return project.batch();
    }
    return spec.fair() ? project.interactive() : elsewhere.waiting() - project.batch();
  }
}
