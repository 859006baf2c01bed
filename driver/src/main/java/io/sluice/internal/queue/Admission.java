package io.sluice.internal.queue;

import io.sluice.internal.flow.Deadline;
import io.sluice.internal.flow.Flow;
import io.sluice.internal.queue.order.Share;
import io.sluice.internal.queue.order.Waiter;
import io.sluice.internal.queue.stats.Counter;
import io.sluice.internal.support.CachedClock;
import io.sluice.internal.support.IndexedSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One connection's progress along a chain: not begun, waiting at one of its links, or holding them
 * all. A connection uses the same object again and again. The {@link Dispatcher} moves it along,
 * under the scheduler's lock.
 */
public final class Admission implements Waiter {
  /**
   * Whoever an admission is for. Its methods run under the lock, and must not use the scheduler.
   */
  public interface Owner {
    /** Returns what routes the waiting statement again, should a reload remove its queue. */
    Chain.Source waitingStatement();

    default Applicant applicant() {
      return Applicant.ORDINARY;
    }

    /** A reload has given the waiting statement another chain. */
    default void rerouted(Chain chain) {}

    /** The statement has got a new decision while it waited. A refusal has ended the wait. */
    void decided(Decision decision);

    void granted();
  }

  private enum State {
    NONE,
    WAITING,
    HELD
  }

  private static final Link[] NO_LINKS = {};

  /** A pinned transaction that visits more queues outside its chain gives the oldest slot back. */
  private static final int MAX_EXTRA_SLOTS = 16;

  private static final int MAX_MARKED_LINKS = Long.SIZE / 2;

  private final @Nullable Owner owner;
  private final FlowAccount account = new FlowAccount();
  private State state = State.NONE;
  private @Nullable Chain chain;
  private Link[] links = NO_LINKS;

  /** The number of links in which it has a slot. A waiter waits at the next one. */
  private int taken;

  /** Two bits for each link, in which its instance notes how it counted the slot. */
  private long slotMarks;

  /** Slots outside its chain, which a pinned transaction took for later statements. */
  private @Nullable List<Link> extraSlots;

  /** False for a transaction that has already counted against the chain's rates. */
  private boolean countsForRates;

  /** The rate windows in which it has room reserved, until it starts. */
  private @Nullable List<RateWindow> reservedRates;

  /** Made for the first wait, since most admissions never need it. */
  private @Nullable Wait wait;

  /** The part of an admission that only a waiter has. */
  private static final class Wait {
    private final IndexedSet.Entry<Admission> entry;
    private long arrival;
    private long arrivedAt;
    private long turn;
    private long enteredRoomAt;
    private @Nullable Flow line;

    /** Whether it waits only for its slot source to answer, which does not count as queueing. */
    private boolean asking;

    /** The instances in which a slot stays taken while it waits. */
    private List<QueueInstance> blockedSlots = List.of();

    Wait(Admission admission) {
      entry = new IndexedSet.Entry<>(admission);
    }
  }

  /** The owner may be null only for an admission that is never asked to wait. */
  public Admission(@Nullable Owner owner) {
    this.owner = owner;
  }

  public Owner owner() {
    return Objects.requireNonNull(owner);
  }

  public boolean isHeld() {
    return state == State.HELD;
  }

  public boolean isWaiting() {
    return state == State.WAITING;
  }

  /** Returns the chain that it holds or waits for, or else the last one that it had. */
  public @Nullable Chain chain() {
    return chain;
  }

  public Chain requireChain() {
    return Objects.requireNonNull(chain);
  }

  public List<Link> links() {
    return Arrays.asList(links);
  }

  /** Returns the index of the link that it waits at. */
  public int step() {
    return taken;
  }

  public Link nextLink() {
    return links[taken];
  }

  public QueueInstance waitingAt() {
    return nextLink().instance();
  }

  public boolean isInRoomOf(QueueInstance instance) {
    return wait != null && wait.entry.isInSet() && waitingAt() == instance;
  }

  public boolean isAsking() {
    return waitState().asking;
  }

  public long enteredRoomAt() {
    return waitState().enteredRoomAt;
  }

  @Override
  public Share share() {
    return nextLink().share();
  }

  @Override
  public @Nullable Flow line() {
    return waitState().line;
  }

  @Override
  public boolean isBatch() {
    return requireChain().isBatch();
  }

  @Override
  public long turn() {
    return waitState().turn;
  }

  @Override
  public long arrival() {
    return waitState().arrival;
  }

  @Override
  public long arrivedAt() {
    return waitState().arrivedAt;
  }

  /** Returns the instances in which it has a slot. */
  public List<QueueInstance> slots() {
    List<QueueInstance> instances = new ArrayList<>(taken);
    for (int i = 0; i < taken; i++) {
      instances.add(links[i].instance());
    }
    if (extraSlots != null) {
      extraSlots.forEach(extra -> instances.add(extra.instance()));
    }
    return instances;
  }

  public boolean holds(QueueInstance instance) {
    return slots().contains(instance);
  }

  public FlowAccount account() {
    return account;
  }

  /**
   * Says what the admission is about to be asked for.
   *
   * @param counts false for a transaction that has already counted against the chain's rates
   */
  public void prepare(Flow flow, @Nullable Deadline deadline, boolean counts) {
    assert state == State.NONE;
    account.open(flow, deadline);
    countsForRates = counts;
  }

  boolean countsForRates() {
    return countsForRates;
  }

  boolean hasAllSlots() {
    return taken == links.length;
  }

  /** Reserves a place at each link. */
  void arrive(Chain newChain, Link[] newLinks) {
    assert state == State.NONE;
    state = State.WAITING;
    slotMarks = 0;
    // Storing a reference costs a memory barrier in most collectors, and these rarely change.
    if (links != newLinks || chain != newChain) {
      links = newLinks;
      chain = newChain;
    }
    for (Link link : newLinks) {
      link.instance().reservePlace(link);
    }
  }

  void setArrival(long number, long now) {
    Wait waiting = waitState();
    waiting.arrival = number;
    waiting.arrivedAt = now;
  }

  /** Takes the slot at the next link, whether or not it is free. */
  void takeNextSlot() {
    Link link = links[taken];
    link.instance().takeSlot(link, this);
    if (taken < MAX_MARKED_LINKS) {
      slotMarks |= (long) link.instance().countFlow(account) << (2 * taken);
    }
    taken++;
    RateWindow rate = countsForRates ? link.instance().rate() : null;
    if (rate != null) {
      rate.reserve();
      reservedRates = reservedRates == null ? new ArrayList<>(1) : reservedRates;
      reservedRates.add(rate);
    }
  }

  /** It has all its slots, and now counts as started. */
  void start(CachedClock clock) {
    state = State.HELD;
    account.start(clock);
    for (Link link : links) {
      link.instance().sortAgain(link, account);
      link.instance().count(Counter.ADMITTED);
    }
    if (reservedRates != null) {
      reservedRates.forEach(rate -> rate.start(clock.read()));
      reservedRates = null;
      for (Link link : links) {
        link.instance().rateWindowStarted();
      }
    }
  }

  /** Takes a slot outside its chain. Returns an older one that it must give back, if any. */
  @Nullable Link takeExtraSlot(Link link, CachedClock clock) {
    link.instance().reservePlace(link);
    link.instance().count(Counter.ADMITTED);
    link.instance().takeSlot(link, this);
    RateWindow rate = link.instance().rate();
    if (rate != null) {
      rate.reserve();
      rate.start(clock.read());
    }
    extraSlots = extraSlots == null ? new ArrayList<>() : extraSlots;
    extraSlots.add(link);
    return extraSlots.size() > MAX_EXTRA_SLOTS ? extraSlots.remove(0) : null;
  }

  void enterRoom(long turn, List<QueueInstance> threadSlots, IndexedSet<Admission> all, long now) {
    Wait waiting = waitState();
    QueueInstance instance = waitingAt();
    Deadline deadline = account.deadline();
    waiting.line = deadline != null && deadline.hasRightOfWay(now) ? null : account.group();
    account.flow().addWaiting(1);
    waiting.turn = turn;
    waiting.enteredRoomAt = now;
    waiting.asking = instance.hasFreeSlot() && instance.source().isUndecided(isBatch());
    if (!waiting.asking) {
      instance.count(Counter.QUEUED);
    }
    if (taken > 0 || !threadSlots.isEmpty()) {
      waiting.blockedSlots = slots();
      waiting.blockedSlots.addAll(threadSlots);
      waiting.blockedSlots.forEach(held -> held.holderWaitsAt(instance));
    }
    all.add(waiting.entry);
    instance.addWaiter(this);
  }

  /** Its slot source has said that it must wait, so from now on it counts as queued. */
  void stopAsking() {
    if (isAsking()) {
      waitState().asking = false;
      waitingAt().count(Counter.QUEUED);
    }
  }

  void leaveRoom(IndexedSet<Admission> all, long now) {
    Wait waiting = waitState();
    QueueInstance instance = waitingAt();
    account.flow().addWaiting(-1);
    all.remove(waiting.entry);
    instance.removeWaiter(this);
    waiting.blockedSlots.forEach(held -> held.holderStopsWaitingAt(instance));
    waiting.blockedSlots = List.of();
    if (!waiting.asking) {
      instance.template().recordWait(now - waiting.enteredRoomAt, now);
    }
  }

  /** Gives up its slots and places. A waiter must have left its room. */
  void release(Dispatcher dispatcher, CachedClock clock) {
    if (state == State.NONE) {
      return;
    }
    state = State.NONE;
    if (reservedRates != null) {
      reservedRates.forEach(RateWindow::unreserve);
      reservedRates = null;
    }
    account.close(clock);
    int slots = taken;
    taken = 0;
    // Each slot is handed on before the next is freed. Presto's outcomes depend on that order.
    for (int i = 0; i < links.length; i++) {
      if (i < Math.min(slots, MAX_MARKED_LINKS)) {
        links[i].instance().uncountFlow(account, (int) (slotMarks >>> (2 * i)) & 3);
      }
      dispatcher.leave(this, links[i], i < slots);
    }
    List<Link> extras = extraSlots;
    if (extras != null) {
      extraSlots = null;
      extras.forEach(extra -> dispatcher.leave(this, extra, true));
    }
  }

  private Wait waitState() {
    if (wait == null) {
      wait = new Wait(this);
    }
    return wait;
  }
}
