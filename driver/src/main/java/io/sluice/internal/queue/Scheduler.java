package io.sluice.internal.queue;

import io.sluice.internal.flow.Flow;
import io.sluice.internal.flow.FlowTable;
import io.sluice.internal.policy.Policy;
import io.sluice.internal.queue.stats.Counter;
import io.sluice.internal.support.CachedClock;
import io.sluice.internal.support.Nanos;
import io.sluice.internal.support.Ticker;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Admits statements to chains of queues, or has them wait.
 *
 * <p>One lock guards the scheduler, all its instances and the sessions that use it. A statement
 * must get its places in all its queues or in none, and a freed slot must go to exactly the waiter
 * that is next. One lock makes both plain, and a statement holds it for some tens of nanoseconds.
 *
 * <p>The caller holds the lock for the methods that concern one admission. The methods that visit
 * every instance or waiter take it themselves, for a slice at a time.
 */
public final class Scheduler {
  /** How often dynamic limits are adjusted and unused instances evicted. */
  public static final long TICK = TimeUnit.MILLISECONDS.toNanos(100);

  private final SchedulerLock lock = new SchedulerLock();
  private final FlowTable flows = new FlowTable();
  private final CachedClock clock;
  private final InstanceRegistry instances;
  private final Dispatcher dispatcher;
  private final Decider decider;
  private volatile Policy policy;
  private long lastTick;

  /**
   * @param wakeSweeper runs, under the lock, when {@link #sweep} is due sooner than it last said
   */
  public Scheduler(Policy policy, Ticker ticker, Runnable wakeSweeper) {
    this.policy = policy;
    clock = new CachedClock(ticker);
    instances = new InstanceRegistry(clock, new Alarms(wakeSweeper));
    dispatcher = new Dispatcher(clock);
    decider = new Decider(instances, dispatcher);
    lastTick = clock.now();
    instances.configure(policy);
  }

  /** Sets where shared queues get their slots. Call it before the first admission. */
  public void setSlotSources(SlotSource.Provider sources) {
    instances.setSources(sources);
  }

  public SchedulerLock lock() {
    return lock;
  }

  /** Returns the clock, whose cached time is as old as the last sweep at most. */
  public CachedClock clock() {
    return clock;
  }

  /** Any thread may ask. The chains that are passed in must have been routed by this policy. */
  public Policy policy() {
    return policy;
  }

  /** Returns the flow of a statement that arrives. */
  public Flow flow(Chain chain, long fingerprint) {
    return flows.get(chain.flowSeed(), fingerprint);
  }

  /** Sets the number of connections that all statements come through, or 0 if that is unknown. */
  public void setPoolSize(int connections) {
    instances.setPoolSize(connections);
  }

  /**
   * Says what becomes of a statement that arrives now, and takes nothing for it.
   *
   * @param admission has been {@linkplain Admission#prepare prepared} for the statement
   */
  public Decision decide(Admission admission, Chain chain, Applicant applicant) {
    assert lock.isHeldByCurrentThread() && chain.isRoutedBy(policy);
    return decider.decide(admission, chain, applicant, policy.enforce());
  }

  /** Says what would become of a statement on a connection that holds nothing. */
  public Decision predict(Chain chain, long fingerprint) {
    Admission admission = new Admission(null);
    admission.prepare(flow(chain, fingerprint), null, true);
    return decide(admission, chain, Applicant.ORDINARY);
  }

  /**
   * Carries out a decision that was made without releasing the lock since. The owner of an
   * admission that has to wait hears of its grant, perhaps before this returns. A dry run only
   * counts what would have happened, and admits the statement.
   */
  public void carryOut(Decision decision, Admission admission, Chain chain) {
    boolean enforce = policy.enforce();
    if (decision instanceof Decision.Refuse refuse) {
      Counter counter =
          refuse.reason() == Refusal.Reason.QUEUE_TIMEOUT ? Counter.TIMED_OUT : Counter.REFUSED;
      refuse.queue().count(enforce ? counter : Counter.WOULD_REFUSE);
    } else if (!enforce && decision instanceof Decision.Wait wait && wait.queue() != null) {
      wait.queue().count(Counter.WOULD_WAIT);
    }
    boolean overdraws = decision instanceof Decision.Overdraw;
    if (decision instanceof Decision.Run || overdraws || !enforce) {
      dispatcher.admit(admission, chain, instances.resolve(chain), overdraws && enforce);
    } else if (decision instanceof Decision.Wait) {
      dispatcher.enqueue(admission, chain, instances.resolve(chain));
      instances.sources().enqueued(admission);
    }
  }

  /** Decides for a statement with no deadline, carries that out and returns the decision. */
  public Decision admit(Admission admission, Chain chain, long fingerprint, Applicant applicant) {
    admission.prepare(flow(chain, fingerprint), null, true);
    Decision decision = decide(admission, chain, applicant);
    carryOut(decision, admission, chain);
    return decision;
  }

  /**
   * Decides again for a waiter whose slot source has said that there is no slot for it.
   *
   * @param full the first queue that has no place for it, counting the other users of the source
   */
  public void decideAgain(Admission waiter, @Nullable QueueInstance full) {
    Decision decision = Decider.decideAgain(waiter, full);
    if (decision instanceof Decision.Refuse refuse) {
      refuse.queue().count(Counter.REFUSED);
      release(waiter);
    }
    waiter.owner().decided(decision);
    if (decision instanceof Decision.Overdraw) {
      dispatcher.overdraw(waiter);
    } else if (decision instanceof Decision.Wait) {
      waiter.stopAsking();
    }
  }

  /** Lets a waiter overdraw its queue if it has come to wait for its own thread. */
  public void overdrawIfWaitingForItself(Admission waiter) {
    if (!waiter.waitingAt().source().isUndecided(waiter.isBatch())
        || !waiter.waitingAt().hasFreeSlot()) {
      if (Decider.decideAgain(waiter, null) instanceof Decision.Overdraw overdraw) {
        waiter.owner().decided(overdraw);
        dispatcher.overdraw(waiter);
      }
    }
  }

  /** Lets a waiter that may hold locks overdraw its queue, if that has stalled for the period. */
  public void overdrawIfStalled(Admission waiter, long period) {
    if (waiter.waitingAt().claimStallOverdraft(waiter, period)) {
      dispatcher.overdraw(waiter);
    }
  }

  /** Adds the slots of another chain to a held admission, by overdraft where none is free. */
  public void extend(Admission admission, Chain chain) {
    for (Link link : instances.resolve(chain)) {
      if (!admission.holds(link.instance())) {
        dispatcher.extend(admission, link, policy.enforce());
      }
    }
  }

  /** Returns whether an admission has a slot in one of the chain's queues that has none free. */
  public boolean isInTheWay(Admission holder, Chain chain, Admission applicant) {
    for (Link link : instances.resolve(chain)) {
      if (holder.holds(link.instance())
          && !link.instance().canTake(link, applicant.account(), false)) {
        return true;
      }
    }
    return false;
  }

  /** Gives back an admission's slots and places, whether it waits or is held. */
  public void release(Admission admission) {
    assert lock.isHeldByCurrentThread();
    dispatcher.release(admission);
  }

  /** Ends a wait, counts that in the queue where it waited, and tells the owner why. */
  public void refuse(Admission waiter, Counter counter, Refusal refusal) {
    waiter.waitingAt().count(counter);
    release(waiter);
    waiter.owner().decided(new Decision.Reject(refusal));
  }

  /** Starts the waiters that an instance's slot source now allows. */
  public void dispatch(QueueInstance instance) {
    dispatcher.dispatch(instance);
  }

  /** Returns the number of the latest arrival. See {@link Admission#turn}. */
  public long lastTurn() {
    return dispatcher.lastTurn();
  }

  /**
   * Applies a new policy, and leaves running work as it is. Only one thread may do so at a time.
   */
  public void apply(Policy newPolicy) {
    lock.run(
        () -> {
          policy = newPolicy;
          clock.read();
          instances.configure(newPolicy);
        });
    new PolicyChange(this, instances, dispatcher).carryOut();
  }

  /** Does what time has made due, and returns the nanoseconds until it must be called again. */
  public long sweep() {
    while (lock.get(this::handleDueAlarm)) {
      lock.letOthersIn();
    }
    if (lock.get(this::startTick)) {
      lock.forEach(
          instances(template -> template.spec().dynamic()),
          instance -> {
            instance.tick();
            dispatcher.dispatch(instance);
          });
      lock.forEach(lock.get(instances.evictor()::startRound), instances::evictIfUnused);
    }
    return lock.get(
        () ->
            Math.min(
                instances.alarms().untilNext(clock.now()),
                instances.evictor().hasCandidates() ? untilTick() : Nanos.FOREVER));
  }

  private boolean handleDueAlarm() {
    QueueInstance due = instances.alarms().pollDue(clock.read());
    if (due != null) {
      dispatcher.dispatch(due);
      instances.evictor().consider(due);
    }
    return due != null;
  }

  private boolean startTick() {
    boolean due = untilTick() <= 0;
    lastTick = due ? clock.now() : lastTick;
    return due;
  }

  /** While anything runs, {@link #sweep} is also due after this many nanoseconds. */
  public long untilTick() {
    return lastTick + TICK - clock.now();
  }

  /**
   * Returns the live instances. Only the list, and not the instances, may be used without the lock.
   */
  public List<QueueInstance> instances() {
    return instances(template -> true);
  }

  private List<QueueInstance> instances(Predicate<QueueTemplate> wanted) {
    List<List<QueueInstance>> byTemplate = new ArrayList<>();
    lock.forEach(
        lock.get(instances::templates),
        template -> byTemplate.add(wanted.test(template) ? template.instances() : List.of()));
    List<QueueInstance> all = new ArrayList<>();
    byTemplate.forEach(all::addAll);
    return all;
  }

  /** Returns the waiters, in no order. */
  public List<Admission> waiters() {
    return lock.get(dispatcher::waiters);
  }

  public QueueViews views() {
    return new QueueViews(lock, instances);
  }
}
