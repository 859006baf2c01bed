package io.sluice.benchmarks.harm;

import java.util.ArrayDeque;
import java.util.PriorityQueue;
import java.util.Queue;

/** A simulated clock, and the actions that are due on it. Those of one moment keep their order. */
final class EventLoop {
  private record Event(long nanos, long order, Runnable action) implements Comparable<Event> {
    @Override
    public int compareTo(Event other) {
      return nanos == other.nanos
          ? Long.compare(order, other.order)
          : Long.compare(nanos, other.nanos);
    }
  }

  private final Queue<Event> later = new PriorityQueue<>();
  private final Queue<Runnable> ready = new ArrayDeque<>();
  private long nanos;
  private long scheduled;

  long nanos() {
    return nanos;
  }

  double seconds() {
    return nanos / 1e9;
  }

  /** Runs the action at this moment, once the present one has returned. */
  void soon(Runnable action) {
    ready.add(action);
  }

  void afterMillis(double millis, Runnable action) {
    later.add(new Event(nanos + (long) Math.ceil(millis * 1e6), scheduled++, action));
  }

  /** Runs all that is due in those seconds, and moves the clock to their end. */
  void advance(double seconds) {
    long end = nanos + Math.round(seconds * 1e9);
    while (true) {
      if (!ready.isEmpty()) {
        ready.remove().run();
      } else if (!later.isEmpty() && later.element().nanos() <= end) {
        Event event = later.remove();
        nanos = event.nanos();
        event.action().run();
      } else {
        nanos = end;
        return;
      }
    }
  }
}
