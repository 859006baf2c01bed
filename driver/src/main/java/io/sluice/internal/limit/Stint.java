package io.sluice.internal.limit;

/** A stretch of time under one limit, and what was measured in it. */
final class Stint {
  static final double SHORTEST_SECONDS = 0.18;
  private static final int ENOUGH_SAMPLES = 32;

  private final int limit;
  private final Timings whole = new Timings();
  private final Timings steady = new Timings();
  private boolean settled;
  private double drainedFor;
  private boolean reached;

  /** A stint that follows a change of the limit. */
  Stint(int limit) {
    this.limit = limit;
  }

  /** A stint that goes on under this one's limit. */
  Stint next() {
    var next = new Stint(limit);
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

  Timings whole() {
    return whole;
  }

  /** The part after the statements that began under the limit before had ended. */
  Timings steady() {
    return steady;
  }

  void sample(long fingerprint, double took, int running) {
    whole.sample(fingerprint, took, running);
    if (settled) {
      steady.sample(fingerprint, took, running);
    }
  }

  void pass(double elapsed, int running, long ended, boolean reachedMeanwhile, double pace) {
    reached |= reachedMeanwhile;
    whole.pass(elapsed, ended);
    if (settled) {
      steady.pass(elapsed, ended);
      return;
    }
    // Overdrafts can keep a queue above its limit for good, so draining gets only so long.
    boolean draining = running > limit && whole.seconds() < SHORTEST_SECONDS + 3 * pace;
    drainedFor = draining ? 0 : drainedFor + elapsed;
    settled = whole.samples() > 0 && drainedFor > 1.5 * pace;
  }

  /** Whether the whole is enough for a first impression. */
  boolean glimpsed(double pace) {
    return covers(whole, 0.9 * pace, Math.min(limit, ENOUGH_SAMPLES), 1 + 2 * pace);
  }

  /** Whether the steady part is enough to compare with another. */
  boolean measured(double pace) {
    return covers(steady, 2 * pace, ENOUGH_SAMPLES, 1 + 6 * pace);
  }

  private static boolean covers(Timings timings, double seconds, int samples, double patience) {
    return timings.seconds() >= Math.max(SHORTEST_SECONDS, seconds)
        && timings.samples() >= (timings.seconds() < patience ? samples : 1);
  }
}
