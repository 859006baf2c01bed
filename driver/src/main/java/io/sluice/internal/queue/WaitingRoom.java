package io.sluice.internal.queue;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Who is next in one instance. First come, fair and batch order are the same tree of {@link Line}s,
 * which differ in how deep a waiter sits and in what siblings are sorted by. Each change re-sorts
 * one path of at most two shares, so it costs log n.
 */
final class WaitingRoom {
  /** After this long, a batch statement goes first in a queue that runs no batch work. */
  static final long STARVED = TimeUnit.MINUTES.toNanos(1);

  private final Share root;
  private final TreeSet<Admission> batchByAge = new TreeSet<>(Admission.BY_ARRIVAL);
  private int size;

  WaitingRoom(Share root) {
    this.root = root;
  }

  int size() {
    return size;
  }

  void add(Admission waiter, Link link, boolean fair) {
    size++;
    if (link.batch()) {
      batchByAge.add(waiter);
    }
    unsort(link.share(), link.batch());
    for (Share share = link.share(); share != null; share = share.parent) {
      Line line = share.line(link.batch());
      if (line == null) {
        line = new Line(share);
        setLine(share, link.batch(), line);
      }
      line.size++;
      if (share == link.share()) {
        line.own.add(waiter);
      }
    }
    sort(link.share(), link.batch(), fair);
  }

  void remove(Admission waiter, Link link, boolean fair) {
    size--;
    if (link.batch()) {
      batchByAge.remove(waiter);
    }
    unsort(link.share(), link.batch());
    for (Share share = link.share(); share != null; share = share.parent) {
      Line line = share.line(link.batch());
      if (line != null && --line.size == 0) {
        setLine(share, link.batch(), null);
      } else if (line != null && share == link.share()) {
        line.own.remove(waiter);
      }
    }
    sort(link.share(), link.batch(), fair);
  }

  /** The share and those above it have gained or lost a slot. */
  void reorder(Share share, boolean fair) {
    unsort(share, false);
    sort(share, false, fair);
    unsort(share, true);
    sort(share, true, fair);
  }

  /** Who gets a free slot; null if only batch work waits, and none of it may have one. */
  @Nullable Admission next(BatchLimit batchLimit, int limit, int running, long now) {
    Admission starved = batchLimit.running() == 0 ? starved(now) : null;
    if (starved != null) {
      return starved;
    }
    if (root.interactive != null) {
      return root.interactive.first();
    }
    if (root.batch != null && batchLimit.hasRoom(limit)) {
      // Each project that is passed over runs something, so this ends within `limit` steps.
      for (Line project : root.batch.children) {
        if (batchLimit.allows(project.share, limit, running, now)) {
          return project.first();
        }
      }
    }
    return null;
  }

  @Nullable Admission starved(long now) {
    boolean any = !batchByAge.isEmpty() && now - batchByAge.first().arrivedAt >= STARVED;
    return any ? batchByAge.first() : null;
  }

  /** The next interactive waiter, if its project runs nothing here. */
  @Nullable Admission newcomer() {
    Admission first = root.interactive == null ? null : root.interactive.first();
    return first != null && first.links[first.taken].isNewcomer() ? first : null;
  }

  /** Interactive before batch, each by arrival: in a fair queue an estimate of the true order. */
  List<Admission> waiters() {
    List<Admission> waiters = new ArrayList<>(size);
    if (root.interactive != null) {
      root.interactive.collect(waiters);
      waiters.sort(Admission.BY_TURN);
    }
    int interactive = waiters.size();
    waiters.addAll(batchByAge);
    waiters.subList(interactive, waiters.size()).sort(Admission.BY_TURN);
    return waiters;
  }

  private static void unsort(Share from, boolean batch) {
    for (Share share = from; share.parent != null; share = share.parent) {
      Line line = share.line(batch);
      Line above = share.parent.line(batch);
      if (line != null && above != null) {
        above.children.remove(line);
      }
    }
  }

  private static void sort(Share from, boolean batch, boolean fair) {
    for (Share share = from; share.parent != null; share = share.parent) {
      Line line = share.line(batch);
      Line above = share.parent.line(batch);
      if (line != null && above != null) {
        line.rank(fair);
        above.children.add(line);
      }
    }
  }

  private static void setLine(Share share, boolean batch, @Nullable Line line) {
    if (batch) {
      share.batch = line;
    } else {
      share.interactive = line;
    }
  }
}
