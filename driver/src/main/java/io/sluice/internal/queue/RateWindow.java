package io.sluice.internal.queue;

import io.sluice.internal.policy.QueueSpec.Rate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The admissions of one instance within the last period. An admission counts from the moment that
 * it takes its slot here, but ages only from the moment that it starts: otherwise statements held
 * up later in their chain could start together, over the rate.
 */
final class RateWindow {
  /** The store is told of starts in so many groups at most, each as young as its youngest. */
  private static final int GROUPS = 64;

  private int limit;
  private long period;
  private long[] starts = new long[2];
  private int head;
  private int size;
  private int notStarted;

  void configure(Rate rate) {
    limit = rate.limit();
    period = Chain.nanos(rate.period());
  }

  boolean hasRoom(long now) {
    expire(now);
    return size + notStarted < limit;
  }

  /** Whether time alone will change anything. */
  boolean hasStarts(long now) {
    expire(now);
    return size > 0;
  }

  long firstExpiry() {
    return starts[head] + period;
  }

  long lastExpiry() {
    return starts[(head + size - 1) % starts.length] + period;
  }

  void reserve() {
    notStarted++;
  }

  void unreserve() {
    notStarted--;
  }

  void start(long now) {
    notStarted--;
    expire(now);
    // Overdrafts and dry runs pass the limit. Only the latest `limit` starts decide anything.
    while (size >= limit) {
      dropFirst();
    }
    if (size == starts.length) {
      long[] larger = new long[size * 2];
      for (int i = 0; i < size; i++) {
        larger[i] = starts[(head + i) % size];
      }
      starts = larger;
      head = 0;
    }
    starts[(head + size++) % starts.length] = now;
  }

  Demand.Rate describe(@Nullable Rate whole, long now) {
    expire(now);
    List<Demand.Starts> groups = new ArrayList<>();
    int each = (size + GROUPS - 1) / GROUPS;
    for (int from = 0; from < size; from += each) {
      int count = Math.min(each, size - from);
      long youngest = starts[(head + from + count - 1) % starts.length];
      groups.add(new Demand.Starts(youngest + period - now, count));
    }
    return new Demand.Rate(whole == null ? limit : whole.limit(), period, notStarted, groups);
  }

  private void expire(long now) {
    while (size > 0 && now - starts[head] >= period) {
      dropFirst();
    }
  }

  private void dropFirst() {
    head = (head + 1) % starts.length;
    size--;
  }
}
