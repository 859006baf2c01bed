package io.sluice.benchmarks.incidents;

import org.HdrHistogram.Histogram;

/** The requests that were answered in a stretch of time. Their latencies include any wait. */
record Lap(Histogram nanos, double seconds) {
  double perSecond() {
    return nanos.getTotalCount() / seconds;
  }

  double p99Millis() {
    return nanos.getValueAtPercentile(99) / 1e6;
  }

  Lap plus(Lap other) {
    Histogram both = nanos.copy();
    both.add(other.nanos);
    return new Lap(both, seconds + other.seconds);
  }
}
