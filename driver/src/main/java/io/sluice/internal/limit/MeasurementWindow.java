package io.sluice.internal.limit;

/**
 * The measurements from one period under one limit. Times are in seconds, and {@code latency} is
 * always the {@link TypicalLatency}.
 */
final class MeasurementWindow {
  static final double SHORTEST_SECONDS = 0.18;
  private static final int ENOUGH_SAMPLES = 32;

  private final int limit;
  private final LatencySamples whole = new LatencySamples();
  private final LatencySamples steady = new LatencySamples();
  private boolean settled;
  private double drainedFor;
  private boolean reached;

  /** Starts a window after a change of the limit. */
  MeasurementWindow(int limit) {
    this.limit = limit;
  }

  /** Starts the next window under the same limit. */
  MeasurementWindow next() {
    var next = new MeasurementWindow(limit);
    next.settled = settled;
    next.drainedFor = drainedFor;
    return next;
  }

  int limit() {
    return limit;
  }

  boolean reached() {
    return reached;
  }

  LatencySamples whole() {
    return whole;
  }

  /** Returns the samples taken after the statements admitted under the previous limit ended. */
  LatencySamples steady() {
    return steady;
  }

  void sample(long fingerprint, double took, int running) {
    whole.sample(fingerprint, took, running);
    if (settled) {
      steady.sample(fingerprint, took, running);
    }
  }

  void pass(double elapsed, int running, long ended, boolean reachedMeanwhile, double latency) {
    reached |= reachedMeanwhile;
    whole.pass(elapsed, ended);
    if (settled) {
      steady.pass(elapsed, ended);
      return;
    }
    // Overdrafts can keep a queue above its limit for good, so draining gets only so long.
    boolean draining = running > limit && whole.seconds() < SHORTEST_SECONDS + 3 * latency;
    drainedFor = draining ? 0 : drainedFor + elapsed;
    settled = whole.samples() > 0 && drainedFor > 1.5 * latency;
  }

  /** Whether the whole window has enough samples for a rough estimate. */
  boolean hasFirstEstimate(double latency) {
    return covers(whole, 0.9 * latency, Math.min(limit, ENOUGH_SAMPLES), 1 + 2 * latency);
  }

  /** Whether the steady part is enough to compare with another. */
  boolean measured(double latency) {
    return covers(steady, 2 * latency, ENOUGH_SAMPLES, 1 + 6 * latency);
  }

  private static boolean covers(
      LatencySamples timings, double seconds, int samples, double patience) {
    return timings.seconds() >= Math.max(SHORTEST_SECONDS, seconds)
        && timings.samples() >= (timings.seconds() < patience ? samples : 1);
  }
}
