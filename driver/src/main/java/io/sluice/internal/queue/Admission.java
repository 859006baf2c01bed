package io.sluice.internal.queue;

import io.sluice.internal.sql.SqlFacts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One connection's way through a chain: not begun, waiting at one of its links, or holding them
 * all. A connection uses the same object again and again. Guarded by the scheduler's lock.
 */
public final class Admission {
  /** Hears how a wait ends. It is called under the lock, and must not call the scheduler. */
  public interface Owner {
    /** What waits, in case it must be routed again; null if it is no statement. */
    @Nullable SqlFacts waitingSql();

    /** A change of policy has given it another chain. */
    default void rerouted(Chain chain) {}

    void granted();

    void refused(Refusal refusal);

    /**
     * The store has said that it must wait, which on arrival was not known. Only here may the owner
     * end the wait, through the scheduler.
     *
     * @param full the first queue that has no place for it, over all processes
     */
    default void blocked(@Nullable QueueInstance full) {}
  }

  enum State {
    NONE,
    WAITING,
    HELD
  }

  static final Comparator<Admission> BY_TURN = new Order(true);
  static final Comparator<Admission> BY_ARRIVAL = new Order(false);

  final Owner owner;
  State state = State.NONE;
  @Nullable Chain chain;
  Link[] links = Chain.NO_LINKS;

  /** How many of the links it has a slot in. A waiter waits at the next. */
  int taken;

  /** Slots outside its chain, which a pinned transaction took for later statements. */
  @Nullable List<Link> extras;

  /** False for a transaction that has counted against the chain's rates before. */
  boolean counted;

  /** The rate windows in which it has room reserved, while it has not started. */
  @Nullable List<RateWindow> reserved;

  /** Whether it is in a waiting room, rather than between two. */
  boolean inRoom;

  /** Whether it waits only for the store's word, as far as is known. That is no queueing. */
  boolean asking;

  long arrivedAt;
  long waitingSince;

  /** Its arrival at the scheduler, and at the queue where it waits, on one count. */
  long arrival;

  long turn;

  public Admission(Owner owner) {
    this.owner = owner;
  }

  public Owner owner() {
    return owner;
  }

  public boolean isHeld() {
    return state == State.HELD;
  }

  /** False also for a held admission whose chain has no queues. */
  public boolean hasSlots() {
    return taken > 0 || extras != null;
  }

  public boolean isWaiting() {
    return state == State.WAITING;
  }

  /** The chain that it holds, waits for or last did. */
  public @Nullable Chain chain() {
    return chain;
  }

  public QueueInstance waitingAt() {
    return links[taken].instance();
  }

  /** The instances in which it has a slot. */
  public List<QueueInstance> slots() {
    List<QueueInstance> instances = new ArrayList<>();
    for (int i = 0; i < taken; i++) {
      instances.add(links[i].instance());
    }
    if (extras != null) {
      for (Link extra : extras) {
        instances.add(extra.instance());
      }
    }
    return instances;
  }

  public boolean holds(QueueInstance instance) {
    for (int i = 0; i < taken; i++) {
      if (links[i].instance() == instance) {
        return true;
      }
    }
    if (extras != null) {
      for (Link extra : extras) {
        if (extra.instance() == instance) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether the statement that is about to run should be timed for a dynamic limit. */
  public boolean wantsSample() {
    boolean wanted = false;
    for (int i = 0; i < taken; i++) {
      LoadMeter meter = links[i].instance().meter;
      wanted |= meter != null && meter.wantsSample();
    }
    return wanted;
  }

  /** A statement under this admission has ended. The time is negative if it was not taken. */
  public void ended(long fingerprint, long nanos) {
    for (int i = 0; i < taken; i++) {
      QueueInstance instance = links[i].instance();
      LoadMeter meter = instance.meter;
      if (meter != null) {
        meter.ended();
        if (nanos >= 0) {
          meter.dynamicLimit.sample(fingerprint, nanos, instance.runningAnywhere());
        }
      }
    }
  }

  /** A class, not a lambda, as the first lambda costs a cold JVM tens of milliseconds. */
  private static final class Order implements Comparator<Admission> {
    private final boolean byTurn;

    Order(boolean byTurn) {
      this.byTurn = byTurn;
    }

    @Override
    public int compare(Admission a, Admission b) {
      return byTurn ? Long.compare(a.turn, b.turn) : Long.compare(a.arrival, b.arrival);
    }
  }
}
