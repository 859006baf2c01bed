package io.sluice.internal.queue;

import io.sluice.internal.policy.QueueSpec;
import io.sluice.internal.support.Nanos;

/**
 * The admissions of one instance within the last period of its rate. An admission counts from the
 * moment that it takes its slot here, but ages only from the moment that it starts. Otherwise
 * statements that are held up later in their chain could start together, over the rate.
 */
public final class RateWindow {
  private int limit;
  private long period;

  /** A ring of start times, oldest first. */
  private long[] starts = new long[2];

  private int head;
  private int size;
  private int reserved;

  RateWindow() {}

  void configure(QueueSpec.Rate rate) {
    limit = rate.limit();
    period = Nanos.of(rate.period());
  }

  public int limit() {
    return limit;
  }

  public long period() {
    return period;
  }

  /** Returns the number of admissions that count against the rate and have not started. */
  public int reserved() {
    return reserved;
  }

  /** Returns the number of admissions that have started within the period. */
  public int started(long now) {
    while (size > 0 && now - starts[head] >= period) {
      dropOldest();
    }
    return size;
  }

  /** Returns when a started admission stops counting. The oldest has the index 0. */
  public long expiry(int index) {
    return starts[(head + index) % starts.length] + period;
  }

  void reserve() {
    reserved++;
  }

  void unreserve() {
    reserved--;
  }

  /** An admission that has room reserved starts. */
  void start(long now) {
    reserved--;
    // Overdrafts and dry runs pass the limit. Only the latest `limit` starts decide anything.
    while (started(now) >= limit) {
      dropOldest();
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

  private void dropOldest() {
    head = (head + 1) % starts.length;
    size--;
  }
}
