package io.sluice.internal.limit;

/**
 * Bounds the throughput that is lost by trying limits which turn out too low. All amounts are
 * seconds of full throughput.
 */
final class TrialBudget {
  /** The share of the throughput that trials may cost when nobody is known to suffer. */
  private static final double SHARE = 0.015;

  /** The share that they may cost while quick flows are late or deadlines are being missed. */
  private static final double URGENT_SHARE = 0.04;

  /** A crowd whose statements are known to have slowed may overspend by this much. */
  private static final double OVERSPEND = 0.5;

  private static final double MOST_SAVED = 1;

  private double saved = 0.1;

  /**
   * What the last trial has lost. The next waits until that is no more than its share of the time.
   */
  private double lastLoss;

  private double sinceLoss;

  void pass(double elapsed) {
    saved = Math.min(MOST_SAVED, saved + SHARE * elapsed);
    sinceLoss += elapsed;
  }

  /** A lower limit that did more work has lost a negative amount. */
  void spend(double lost) {
    saved = Math.min(MOST_SAVED, saved - lost);
    lastLoss = lost;
    sinceLoss = 0;
  }

  /** The flows that the last trial slowed have left the crowd, so it says nothing of the next. */
  void forgiveLastLoss() {
    lastLoss = 0;
  }

  boolean allowsUrgentTrial() {
    return lastLoss <= URGENT_SHARE * sinceLoss;
  }

  /** Returns whether it can pay for halving the limit in vain, for statements of this length. */
  boolean allowsTrial(double latency, boolean crowdIsSlowed) {
    return lastLoss <= SHARE * sinceLoss
        && saved > 0
        && saved + (crowdIsSlowed ? OVERSPEND : 0) >= 0.15 + 1.5 * latency;
  }
}
