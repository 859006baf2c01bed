package io.sluice.internal.queue.order;

import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The waiters of one priority under one {@link Share}. A line sorts its own waiters by arrival, and
 * the lines of its share's children by which is owed a slot most. It exists only while it has
 * waiters.
 */
final class Line implements Comparable<Line> {
  private static final Comparator<Waiter> BY_TURN = (a, b) -> Long.compare(a.turn(), b.turn());

  private final Share share;
  private final @Nullable Line parent;
  private final TreeSet<Waiter> own = new TreeSet<>(BY_TURN);
  private final TreeSet<Line> children = new TreeSet<>();
  private int size;

  // A copy of the sort key, which changes only while the line is out of its parent's set.
  private double load;
  private long lastGrant;
  private long turn;

  private Line(Share share, @Nullable Line parent) {
    this.share = share;
    this.parent = parent;
  }

  /** Returns a share's line, and creates it and the lines above it where they are missing. */
  static Line of(Share share, boolean batch) {
    Line line = share.line(batch);
    if (line == null) {
      Share above = share.parent();
      line = new Line(share, above == null ? null : of(above, batch));
      share.setLine(batch, line);
    }
    return line;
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

  void add(Waiter waiter, boolean fair) {
    own.add(waiter);
    update(1, waiter.isBatch(), fair);
  }

  void remove(Waiter waiter, boolean fair) {
    own.remove(waiter);
    update(-1, waiter.isBatch(), fair);
  }

  /** Changes the size of this line and of those above it, and sorts each into its parent again. */
  void update(int sizeChange, boolean batch, boolean fair) {
    if (parent != null && size > 0) {
      parent.children.remove(this);
    }
    size += sizeChange;
    if (size == 0) {
      share.setLine(batch, null);
    } else if (parent != null) {
      load = fair ? (double) share.running() / share.weight() : 0;
      lastGrant = fair ? share.lastGrant() : 0;
      turn = first().turn();
      parent.children.add(this);
    }
    if (parent != null) {
      parent.update(sizeChange, batch, fair);
    }
  }

  /** A line has both waiters and children only just after a reload has changed the order. */
  Waiter first() {
    if (children.isEmpty() || (!own.isEmpty() && own.first().turn() < children.first().turn)) {
      return own.first();
    }
    return children.first().first();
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

  @Override
  public int compareTo(Line other) {
    int order = Double.compare(load, other.load);
    if (order == 0) {
      order = Long.compare(lastGrant, other.lastGrant);
    }
    return order != 0 ? order : Long.compare(turn, other.turn);
  }
}
