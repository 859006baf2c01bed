package io.sluice.internal.queue.order;

import io.sluice.internal.flow.Flow;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The waiters of one priority under one {@link Share}, or of one flow within a share. A line sorts
 * its own waiters by arrival, and the lines below it by which is owed a slot most. It exists only
 * while it has waiters.
 */
final class Line implements Comparable<Line> {
  private static final Comparator<Waiter> BY_TURN = (a, b) -> Long.compare(a.turn(), b.turn());

  private final Share share;
  private final @Nullable Flow flow;
  private final @Nullable Line parent;
  private final TreeSet<Waiter> own = new TreeSet<>(BY_TURN);
  private final TreeSet<Line> children = new TreeSet<>();
  private @Nullable Map<Flow, Line> flowLines;
  private int size;

  // A copy of the sort key, which changes only while the line is out of its parent's set.
  private double load;
  private double usage;
  private long lastGrant;
  private long turn;

  private Line(Share share, @Nullable Flow flow, @Nullable Line parent) {
    this.share = share;
    this.flow = flow;
    this.parent = parent;
  }

  /** Returns a share's line, and creates it and the lines above it where they are missing. */
  static Line of(Share share, boolean batch) {
    Line line = share.line(batch);
    if (line == null) {
      Share above = share.parent();
      line = new Line(share, null, above == null ? null : of(above, batch));
      share.setLine(batch, line);
    }
    return line;
  }

  /** Returns the line of a flow within this one, and creates it if it is missing. */
  Line lineOf(Flow wanted) {
    flowLines = flowLines == null ? new IdentityHashMap<>(2) : flowLines;
    return flowLines.computeIfAbsent(wanted, key -> new Line(share, key, this));
  }

  /** Returns the line of a flow within this one, or this one if the flow has no waiter. */
  Line lineOfOrSelf(Flow wanted) {
    return flowLines == null ? this : flowLines.getOrDefault(wanted, this);
  }

  Share share() {
    return share;
  }

  int size() {
    return size;
  }

  Iterable<Line> children() {
    return children;
  }

  void add(Waiter waiter, WaitingRoom room) {
    own.add(waiter);
    update(1, waiter.isBatch(), room);
  }

  void remove(Waiter waiter, WaitingRoom room) {
    own.remove(waiter);
    update(-1, waiter.isBatch(), room);
  }

  /** Changes the size of this line and of those above it, and sorts each into its parent again. */
  void update(int sizeChange, boolean batch, WaitingRoom room) {
    if (parent != null && size > 0) {
      parent.children.remove(this);
    }
    size += sizeChange;
    if (size > 0 && parent != null) {
      copySortKey(room);
      parent.children.add(this);
    } else if (size == 0 && flow == null) {
      share.setLine(batch, null);
    } else if (size == 0 && parent != null && parent.flowLines != null) {
      parent.flowLines.remove(flow);
    }
    if (parent != null) {
      parent.update(sizeChange, batch, room);
    }
  }

  private void copySortKey(WaitingRoom room) {
    Waiter first = first();
    turn = first.turn();
    if (room.isFair()) {
      load = flow != null ? flow.running() : (double) share.running() / share.weight();
      usage =
          flow != null
              ? flow.rank(first.arrivedAt(), room.origin())
              : share.usage().rank(first.arrivedAt(), room.origin());
      lastGrant = flow != null ? 0 : share.lastGrant();
    }
  }

  /**
   * Returns who is next. Beside lines of flows, a line's own waiters are those of requests that
   * have begun, and go first. Beside other lines, it has some only after a reload has changed the
   * order.
   */
  Waiter first() {
    boolean ownFirst =
        children.isEmpty()
            || (!own.isEmpty()
                && (flowLines != null || own.first().turn() < children.first().turn));
    return ownFirst ? own.first() : children.first().first();
  }

  /** Adds about {@code most} waiters, spread over the heads of all lines below this one. */
  void collectHeads(int most, int mostFromOneLine, List<Waiter> heads) {
    own.stream().limit(Math.min(most, mostFromOneLine)).forEach(heads::add);
    int end = heads.size() + most;
    for (Line child : children) {
      if (heads.size() >= end) {
        break;
      }
      child.collectHeads(Math.max(1, most / children.size()), mostFromOneLine, heads);
    }
  }

  /**
   * Returns the first head of a line that is eligible, among as many lines as the budget allows.
   */
  @Nullable Waiter firstEligible(Predicate<Waiter> eligible, int[] budget) {
    if (!own.isEmpty() && budget[0]-- > 0 && eligible.test(own.first())) {
      return own.first();
    }
    for (Line child : children) {
      Waiter found = child.firstEligible(eligible, budget);
      if (found != null || budget[0] <= 0) {
        return found;
      }
    }
    return null;
  }

  @Override
  public int compareTo(Line other) {
    int order = Double.compare(load, other.load);
    order = order != 0 ? order : Double.compare(usage, other.usage);
    order = order != 0 ? order : Long.compare(lastGrant, other.lastGrant);
    return order != 0 ? order : Long.compare(turn, other.turn);
  }
}
