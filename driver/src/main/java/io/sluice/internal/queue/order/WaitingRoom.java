package io.sluice.internal.queue.order;

import io.sluice.internal.flow.Flow;
import io.sluice.internal.policy.Route;
import io.sluice.internal.support.Evictor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Says which of one instance's waiters is next, from who waits and who holds its slots.
 *
 * <p>First-come, fair and batch order all use one tree of {@link Line}s. They differ in how deep a
 * waiter sits, and in what sibling lines are sorted by. Each change sorts one path of the tree
 * again, so it costs log n.
 */
public final class WaitingRoom {
  /** After this long, a batch statement goes first in a queue that runs no batch work. */
  private static final long STARVED_AFTER = TimeUnit.MINUTES.toNanos(1);

  /** How many lines are tried for a waiter that may pass those which are held back. */
  private static final int MAX_LINES_PASSED = 32;

  private final long origin;
  private final Share root = new Share(null, "");
  private final BatchLimit batchLimit;
  private @Nullable TreeSet<Waiter> batchByAge;
  private boolean fair;
  private int size;
  private int running;

  private long grants;

  public WaitingRoom(long now) {
    origin = now;
    batchLimit = new BatchLimit(now);
  }

  long origin() {
    return origin;
  }

  boolean isFair() {
    return fair;
  }

  public void setFair(boolean fair) {
    this.fair = fair;
  }

  /** Returns the number of waiters. */
  public int size() {
    return size;
  }

  /** Returns the number of slots that are held. */
  public int running() {
    return running;
  }

  public Share root() {
    return root;
  }

  /** Returns the share that a statement's place and slot are counted in. */
  public Share share(Route route, boolean batch, Evictor evictor) {
    if (!fair && !batch) {
      return root;
    }
    Share project = root.child(route.request().project(), route.options().weight(), evictor);
    return fair ? project.child(route.request().partition(), 1, evictor) : project;
  }

  public void reservePlace(Share share, boolean batch) {
    share.reservePlace();
    if (batch) {
      batchLimit.addPlaces(share.project(), 1);
    }
  }

  public void leavePlace(Share share, boolean batch, Evictor evictor) {
    share.leavePlace(evictor);
    if (batch) {
      batchLimit.addPlaces(share.project(), -1);
    }
  }

  public void takeSlot(Share share, boolean batch) {
    share.takeSlot(++grants);
    addRunning(share, batch, 1);
  }

  /** Frees a slot, and charges its share with the time for which it was held. */
  public void freeSlot(Share share, boolean batch, double nanos, long now) {
    batchLimit.interactivePeak(running, now);
    share.freeSlot(nanos, now);
    addRunning(share, batch, -1);
  }

  private void addRunning(Share share, boolean batch, int change) {
    running += change;
    if (batch) {
      batchLimit.addRunning(share.project(), change);
    }
  }

  /** Sorts the lines of a share and a flow again, after they have gained or lost a slot. */
  public void sortAgain(Share share, Flow flow) {
    if (fair && size > 0) {
      sortAgain(share, flow, false);
      sortAgain(share, flow, true);
    }
  }

  private void sortAgain(Share share, Flow flow, boolean batch) {
    Line own = share.line(batch);
    Line line = own != null ? own.lineOfOrSelf(flow) : share.project().line(batch);
    if (line != null) {
      line.update(0, batch, this);
    }
  }

  public void add(Waiter waiter) {
    size++;
    lineOf(waiter).add(waiter, this);
    if (waiter.isBatch()) {
      if (batchByAge == null) {
        batchByAge = new TreeSet<>(Comparator.comparingLong(Waiter::arrival));
      }
      batchByAge.add(waiter);
    }
  }

  public void remove(Waiter waiter) {
    size--;
    lineOf(waiter).remove(waiter, this);
    if (waiter.isBatch() && batchByAge != null) {
      batchByAge.remove(waiter);
    }
  }

  private static Line lineOf(Waiter waiter) {
    Line line = Line.of(waiter.share(), waiter.isBatch());
    Flow flow = waiter.line();
    // Only a fair queue has shares for partitions, and only those are divided into flows.
    return flow != null && waiter.share().project() != waiter.share() ? line.lineOf(flow) : line;
  }

  /**
   * Returns who gets a free slot, or null if nobody may have it.
   *
   * @param eligible says whether a waiter's flow may have it
   */
  public @Nullable Waiter next(int limit, long now, Predicate<Waiter> eligible) {
    Waiter starved = batchLimit.running() == 0 ? starved(now) : null;
    if (starved != null && eligible.test(starved)) {
      return starved;
    }
    Line interactive = root.line(false);
    Waiter next = interactive == null ? null : first(interactive, eligible);
    Line batch = root.line(true);
    if (next == null && batch != null && batchLimit.hasRoom(limit)) {
      // Each project that is passed over runs something, so this ends within `limit` steps.
      for (Line project : batch.children()) {
        if (batchLimit.allows(project.share(), limit, running, now)) {
          return first(project, eligible);
        }
      }
    }
    return next;
  }

  private @Nullable Waiter first(Line line, Predicate<Waiter> eligible) {
    Waiter first = line.first();
    if (eligible.test(first)) {
      return first;
    }
    return fair ? line.firstEligible(eligible, new int[] {MAX_LINES_PASSED}) : null;
  }

  public @Nullable Waiter firstInteractive() {
    Line line = root.line(false);
    return line == null ? null : line.first();
  }

  /** Returns the oldest batch waiter, if it has waited long enough to go first. */
  public @Nullable Waiter starved(long now) {
    Waiter oldest = batchByAge == null || batchByAge.isEmpty() ? null : batchByAge.first();
    return oldest != null && now - oldest.arrivedAt() >= STARVED_AFTER ? oldest : null;
  }

  /** Returns about {@code most} waiters of a priority, from the heads of all its lines. */
  public List<Waiter> heads(boolean batch, int most, int mostFromOneLine) {
    List<Waiter> heads = new ArrayList<>();
    Line line = root.line(batch);
    if (line != null) {
      line.collectHeads(most, mostFromOneLine, heads);
    }
    return heads;
  }

  /** Returns whether a project's batch work may take one more slot now. */
  public boolean allowsBatch(Share share, int limit, long now) {
    return batchLimit.allows(share.project(), limit, running, now);
  }

  /** Returns whether batch work could take one more slot once interactive demand has fallen. */
  public boolean hasRoomForBatch(int limit) {
    return batchLimit.hasRoom(limit);
  }

  /** Returns the most interactive work that has run lately. */
  public int interactivePeak(long now) {
    return batchLimit.interactivePeak(running, now);
  }
}
