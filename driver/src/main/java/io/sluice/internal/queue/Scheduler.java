package io.sluice.internal.queue;

import io.sluice.internal.policy.Policy;
import io.sluice.internal.policy.Route;
import io.sluice.internal.policy.match.Rule;
import io.sluice.internal.sql.SqlFacts;
import io.sluice.internal.support.Ticker;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Admits statements to chains of queues, or has them wait.
 *
 * <p>One lock guards the scheduler, all of its instances and the sessions that use it, and callers
 * hold it for every method. A statement must get its places in all its queues or in none, and a
 * freed slot must go to exactly the waiter that is next; one lock makes both plain, and is held for
 * some tens of nanoseconds.
 *
 * <p>Reading the clock costs as much as the rest of an admission. A statement that finds room goes
 * by {@link #now}, which is as old as the last sweep at most.
 */
public final class Scheduler {
  /** How often dynamic limits are updated and unused instances forgotten. */
  public static final long TICK = TimeUnit.MILLISECONDS.toNanos(100);

  /** A pinned transaction that visits more queues outside its chain gives the oldest back. */
  private static final int MAX_EXTRAS = 16;

  private final SchedulerLock lock = new SchedulerLock();
  private final Ticker ticker;
  final Alarms alarms;
  final Instances instances = new Instances(this);
  final Dispatcher dispatcher = new Dispatcher(this);
  private Policy policy;
  private long now;
  private long lastTick;

  /** Null without a store. */
  @Nullable Fleet fleet;

  /**
   * @param wakeSweeper called, under the lock, when {@link #sweep} is due sooner than it last said
   */
  public Scheduler(Policy policy, Ticker ticker, Runnable wakeSweeper) {
    this.policy = policy;
    this.ticker = ticker;
    alarms = new Alarms(wakeSweeper);
    now = ticker.nanos();
    lastTick = now;
    instances.configure(policy);
  }

  /** Makes the limits of shared queues hold over a fleet. Call it before the first admission. */
  public void join(Fleet others) {
    fleet = others;
  }

  /** Whether a queue that looks open may be full, which only a call to the store can tell. */
  public boolean hasStore() {
    return fleet != null;
  }

  public SchedulerLock lock() {
    return lock;
  }

  public Ticker ticker() {
    return ticker;
  }

  public Policy policy() {
    return policy;
  }

  /** The time when the clock was last read. */
  public long now() {
    return now;
  }

  public long readClock() {
    now = ticker.nanos();
    return now;
  }

  /** The chain itself, or where the policy has changed since it was routed, the one for now. */
  public Chain current(Chain chain, @Nullable SqlFacts sql) {
    if (chain.policy == policy) {
      return chain;
    }
    Route route;
    if (sql == null) {
      List<Rule> rules = policy.candidates(chain.request);
      route = policy.route(rules.get(rules.size() - 1), chain.request);
    } else {
      route = policy.route(chain.request, sql);
    }
    return new Chain(policy, chain.request, route);
  }

  /**
   * Takes a place and a slot in every queue of the chain, if it can do so without waiting.
   *
   * @param counted whether the admission counts against rates
   */
  public boolean tryAdmit(Admission admission, Chain chain, boolean counted) {
    Link[] links = instances.resolve(chain);
    for (Link link : links) {
      if (!dispatcher.mayTake(admission, link, counted) || link.instance().isOutOfPlaces()) {
        return false;
      }
    }
    dispatcher.arrive(admission, chain, links, counted);
    while (admission.taken < links.length) {
      dispatcher.takeNext(admission);
    }
    dispatcher.complete(admission);
    return true;
  }

  /** Refuses a chain that would add an instance to more than the heap should hold. */
  public void checkRoomFor(Chain chain) throws Refusal {
    if (!instances.hasRoomFor(chain) && policy.enforce()) {
      throw new Refusal(
          Refusal.Reason.QUERY_QUEUE_FULL,
          Instances.MAX
              + " queue instances are in use, one for each 2 KB of heap, and this statement needs"
              + " another. Use fewer partition keys, shorter rate periods or a larger heap.");
    }
  }

  /** The first queue of the chain that has no slot for it now. */
  public @Nullable QueueInstance firstBusy(Chain chain, boolean counted) {
    for (Link link : instances.resolve(chain)) {
      // No statement of a dry run waits to ask the store, so it goes by what was last heard.
      if (!dispatcher.isOpen(link, counted)
          || (!policy.enforce() && link.instance().isFullAnywhere())) {
        return link.instance();
      }
    }
    return null;
  }

  /** Whether an admission has a slot in one of the chain's queues that has none to spare. */
  public boolean blocks(Admission holder, Chain chain) {
    for (Link link : instances.resolve(chain)) {
      if (holder.holds(link.instance()) && !link.instance().canTake(link, false)) {
        return true;
      }
    }
    return false;
  }

  /**
   * The first queue of the chain that has no place for one more statement.
   *
   * @param roomlessOnly whether to count only queues that let nobody wait at all
   */
  public @Nullable QueueInstance firstFull(Chain chain, boolean counted, boolean roomlessOnly) {
    Link[] links = instances.resolve(chain);
    for (int i = 0; i < links.length; i++) {
      QueueInstance instance = links[i].instance();
      int bound = instance.waiterBound(chain, i == 0);
      if ((bound == 0 || !roomlessOnly)
          && ((!dispatcher.isOpen(links[i], counted) && instance.waitersLike(links[i]) >= bound)
              || instance.isOutOfPlaces())) {
        return instance;
      }
    }
    return null;
  }

  /** Reserves its places and lets it wait. Its owner hears of the grant, maybe at once. */
  public void enqueue(Admission admission, Chain chain, boolean counted) {
    admission.arrivedAt = readClock();
    admission.arrival = ++dispatcher.turns;
    dispatcher.arrive(admission, chain, instances.resolve(chain), counted);
    dispatcher.advance(admission);
    if (fleet != null) {
      fleet.enqueued(admission);
    }
  }

  /** Admits it whatever the limits. Returns the first queue that it overdrew, if any. */
  public @Nullable QueueInstance overdraw(Admission admission, Chain chain, boolean counted) {
    dispatcher.arrive(admission, chain, instances.resolve(chain), counted);
    return dispatcher.takeRest(admission, true);
  }

  /** Admits it whatever the limits, in a dry run: what it takes is no overdraft. */
  public void waveThrough(Admission admission, Chain chain, boolean counted) {
    dispatcher.arrive(admission, chain, instances.resolve(chain), counted);
    dispatcher.takeRest(admission, false);
  }

  /** Ends a wait by taking the slots that it lacks, whatever the limits. */
  public void grantNow(Admission waiter, boolean asOverdraft) {
    dispatcher.stopWaiting(waiter);
    dispatcher.takeRest(waiter, asOverdraft);
    waiter.owner.granted();
  }

  /** Adds to a held admission the slots of another chain, by overdraft where none is free. */
  public void extend(Admission admission, Chain chain) {
    for (Link link : instances.resolve(chain)) {
      QueueInstance instance = link.instance();
      if (admission.holds(instance)) {
        continue;
      }
      if (policy.enforce() && dispatcher.isOverdraft(link, true)) {
        instance.count(Counter.OVERDRAFTS);
      }
      instance.reservePlace(link);
      instance.count(Counter.ADMITTED);
      RateWindow window = instance.takeSlot(link, admission, true);
      if (window != null) {
        window.start(readClock());
      }
      if (admission.extras == null) {
        admission.extras = new ArrayList<>();
      }
      admission.extras.add(link);
      if (admission.extras.size() > MAX_EXTRAS) {
        dispatcher.leave(admission.extras.remove(0), admission, true);
      }
    }
  }

  /**
   * Lets a waiter that may hold locks overdraw its queue, if that has freed no slot for the period.
   * One does so at a time: the next when that one has ended, or is stuck for a period itself.
   */
  public void rescue(Admission waiter, long period) {
    QueueInstance instance = waiter.waitingAt();
    if (instance.isStalled(period, now)
        && (instance.rescued == null || now - instance.rescuedAt >= period)) {
      instance.rescued = waiter;
      instance.rescuedAt = now;
      instance.count(Counter.OVERDRAFTS);
      dispatcher.stopWaiting(waiter);
      dispatcher.takeNext(waiter);
      dispatcher.advance(waiter);
    }
  }

  /** Gives back all its slots and places, whether it waits or is held, and starts who is next. */
  public void release(Admission admission) {
    assert lock.isHeldByCurrentThread();
    dispatcher.release(admission);
  }

  /** Applies a new policy to the instances and their waiters. Running work is not touched. */
  public void apply(Policy newPolicy) {
    assert lock.isHeldByCurrentThread();
    policy = newPolicy;
    readClock();
    instances.configure(newPolicy);
    dispatcher.frozen = true;
    try {
      PolicyChange.moveWaiters(this);
    } finally {
      dispatcher.frozen = false;
    }
    for (QueueInstance instance : instances.all()) {
      dispatcher.dispatch(instance);
    }
  }

  /** Does what time has made due. Returns the nanoseconds until it must be called again. */
  public long sweep() {
    assert lock.isHeldByCurrentThread();
    readClock();
    for (QueueInstance due = alarms.pollDue(now); due != null; due = alarms.pollDue(now)) {
      dispatcher.dispatch(due);
      instances.unused.consider(due);
    }
    if (now - lastTick >= TICK) {
      lastTick = now;
      for (QueueInstance instance : instances.dynamic()) {
        instance.tick(now);
        dispatcher.dispatch(instance);
      }
      instances.forgetUnused(now);
    }
    long untilAlarm = alarms.untilNext(now);
    return instances.unused.isEmpty() ? untilAlarm : Math.min(untilAlarm, untilTick());
  }

  /** While anything runs, {@link #sweep} is also due after this many nanoseconds. */
  public long untilTick() {
    return lastTick + TICK - now;
  }

  public List<QueueInstance> liveInstances() {
    return instances.all();
  }

  public Summary summarize(String templateId) {
    return instances.summarize(templateId, readClock());
  }

  public List<QueueState> describe() {
    return instances.describe(readClock());
  }
}
