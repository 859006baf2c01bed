package io.sluice.internal.queue;

import java.util.Collection;
import java.util.TreeSet;

/**
 * The waiters of one priority under one {@link Share}: its own by arrival, and its children's lines
 * by who is owed a slot most. It exists only while it has waiters.
 */
final class Line implements Comparable<Line> {
  final Share share;
  final TreeSet<Admission> own = new TreeSet<>(Admission.BY_TURN);
  final TreeSet<Line> children = new TreeSet<>();
  int size;

  // A copy of what it is sorted by, changed only while it is out of its parent's set.
  private double load;
  private long served;
  private long turn;

  Line(Share share) {
    this.share = share;
  }

  void rank(boolean fair) {
    load = fair ? (double) share.running / share.weight : 0;
    served = fair ? share.served : 0;
    turn = first().turn;
  }

  /** A line has both waiters and children only just after a reload has changed the order. */
  Admission first() {
    if (children.isEmpty() || (!own.isEmpty() && own.first().turn < children.first().turn)) {
      return own.first();
    }
    return children.first().first();
  }

  void collect(Collection<Admission> waiters) {
    waiters.addAll(own);
    for (Line child : children) {
      child.collect(waiters);
    }
  }

  @Override
  public int compareTo(Line other) {
    int order = Double.compare(load, other.load);
    if (order == 0) {
      order = Long.compare(served, other.served);
    }
    return order != 0 ? order : Long.compare(turn, other.turn);
  }
}
