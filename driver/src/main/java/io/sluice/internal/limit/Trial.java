package io.sluice.internal.limit;

import org.jspecify.annotations.Nullable;

/**
 * A move from one limit to another, which is kept or undone by what it does to the throughput.
 *
 * @param from the limit before, or the number running if there was none
 * @param wasEngaged whether there was a limit before
 * @param before what was measured before, or null if the move could not wait for that
 */
record Trial(int from, int to, boolean wasEngaged, @Nullable Measurement before) {
  /** Below this gain in throughput, the higher limit is not worth its longer latencies. */
  private static final double USELESS_GAIN = 1.04;

  private static final double LONGEST_STEP = 8;

  /**
   * @param nextStep the factor by which to move on at once, or 1 to stay
   * @param hasRoom whether the throughput grew nearly in step with the concurrency
   */
  record Verdict(int limit, double nextStep, boolean hasRoom) {}

  boolean isRise() {
    return to > from;
  }

  int lower() {
    return Math.min(from, to);
  }

  int higher() {
    return Math.max(from, to);
  }

  /**
   * Chooses the lower limit if the higher did no more work, the higher if the database had room,
   * and otherwise one that fits the work done.
   *
   * @param urgent whether others still suffer, which makes a slight loss worth a further fall
   */
  Verdict judge(Measurement.Gain gain, boolean urgent) {
    if (isRise() && to < 2 * from && gain.error() > (gain.concurrency() - 1) / 6) {
      // The step was too small to stand out from the noise.
      return new Verdict(to, 2, false);
    }
    double throughput = gain.likelyThroughput();
    boolean slight = throughput < Math.pow(gain.concurrency(), 0.2);
    if (throughput > Math.pow(gain.concurrency(), 0.7)) {
      return new Verdict(higher(), isRise() ? Math.min(LONGEST_STEP, 2.0 * to / from) : 2, true);
    } else if (throughput < USELESS_GAIN
        || (slight && urgent && !isRise() && to > DynamicLimit.FLOOR)) {
      return new Verdict(lower(), 0.5, false);
    }
    // This many at the lower limit's speed would do the work of the higher.
    int knee = (int) Math.ceil(lower() * throughput * 1.05 - 0.25);
    knee = Math.min(higher(), knee);
    // Most databases saturate gradually, so after a real gain the best limit is somewhat higher.
    return slight
        ? new Verdict(knee, 0.5, false)
        : new Verdict((knee + higher() + 1) / 2, 2, false);
  }

  /** Returns the share of the throughput that a fall has lost, which is negative for a gain. */
  static double loss(Measurement.Gain gain) {
    double throughput = gain.likelyThroughput();
    return 1 - 1 / (throughput < USELESS_GAIN ? Math.min(1, throughput) : throughput);
  }
}
