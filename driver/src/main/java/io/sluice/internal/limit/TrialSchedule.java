package io.sluice.internal.limit;

/** Says when a limit that has settled tries a higher one, and how long the steps of trials are. */
final class TrialSchedule {
  /** Successive steps differ, so that some stand out from noise and some are fine. */
  private static final double[] STEPS = {1.3, 2, 1.6};

  private static final double SOON = 2;

  /** A rise slows the quick flows, so one that was useless puts off the next for this long. */
  private static final double LATER = 8;

  private int rises;
  private int falls;
  private double riseAfter = SOON;
  private double sinceRise;

  // The limits from which a rise and a fall have last been undone.
  private int roseInVainFrom;
  private int fellInVainFrom;

  /**
   * Returns the step with which to follow a trial at once, or 1 if that has just been undone too.
   */
  double follow(Trial done, int limit, double step) {
    if (limit == done.from() && done.isRise()) {
      roseInVainFrom = limit;
    } else if (limit == done.from()) {
      fellInVainFrom = limit;
    } else {
      // The best limit may lie just above the new one.
      rises = 0;
    }
    return limit == (step > 1 ? roseInVainFrom : fellInVainFrom) ? 1 : step;
  }

  void forgetTrials() {
    roseInVainFrom = 0;
    fellInVainFrom = 0;
  }

  void pass(double seconds) {
    sinceRise += seconds;
  }

  double nextRise() {
    return STEPS[rises++ % STEPS.length];
  }

  double nextFall() {
    return 1 / STEPS[falls++ % STEPS.length];
  }

  boolean isRiseDue(double latency) {
    return sinceRise > riseAfter + 5 * latency;
  }

  void riseNow() {
    sinceRise = Double.MAX_VALUE;
  }

  void riseSoon() {
    sinceRise = 0;
    riseAfter = SOON;
  }

  void riseLater() {
    sinceRise = 0;
    riseAfter = LATER;
  }
}
