package io.sluice.internal.limit;

/**
 * Notices when a crowd gets much less done than it did before its limit last moved. Then the limit
 * is too low, or the holders are blocked or idle, or they are not the statements that it was
 * learned on. Times are in seconds.
 */
final class ThroughputGuard {
  /** Fewer expected endings than this would be judged by chance. */
  private static final double FEWEST_EXPECTED = 16;

  /** A throughput that differs by this factor suggests that the statements have changed. */
  private static final double SHIFT = 1.35;

  private int runningBefore;
  private double expectedRate;
  private boolean heldBack;
  private double expected;
  private int ended;
  private long endedAt;

  /** Starts afresh from a crowd that runs this many admissions of this length. */
  void expect(int running, double latency, long now) {
    runningBefore = running;
    expectedRate = latency == 0 ? 0 : running / latency;
    expected = 0;
    ended = 0;
    endedAt = now;
  }

  /** Admissions that began before the move may turn out longer than they were known to be. */
  void revise(double latency) {
    expectedRate = latency == 0 ? expectedRate : Math.min(expectedRate, runningBefore / latency);
  }

  void countEnded(long now) {
    ended++;
    endedAt = now;
  }

  /**
   * Lets time pass, and returns whether the throughput has fallen under a share of what it was.
   *
   * @param holdsBack whether statements wait for the limit, without which nothing is expected
   * @param ownShare the part of the endings that this process can see
   */
  boolean hasCollapsed(double elapsed, double leastShare, boolean holdsBack, double ownShare) {
    boolean throughout = heldBack && holdsBack;
    heldBack = holdsBack;
    expected = throughout ? expected + elapsed * expectedRate * ownShare : 0;
    boolean due = expected >= Math.max(FEWEST_EXPECTED, 0.75 * runningBefore);
    boolean collapsed = due && ended < leastShare * expected;

    if (due || !throughout) {
      expected = 0;
      ended = 0;
    }
    return collapsed;
  }

  /** Returns for how long no admission has ended. */
  double silence(boolean endedElsewhere, long now) {
    endedAt = endedElsewhere ? now : endedAt;
    return (now - endedAt) / 1e9;
  }

  /** Returns whether the throughput differs enough to suggest that the statements have changed. */
  boolean hasShifted(int running, double latency) {
    return Math.abs(Math.log(running / latency / expectedRate)) > Math.log(SHIFT);
  }
}
