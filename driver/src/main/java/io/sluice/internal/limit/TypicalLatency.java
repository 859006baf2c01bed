package io.sluice.internal.limit;

/**
 * The typical latency of recent statements, which is how long a new limit takes to show its effect.
 * It is a mean weighted by latency, because the long statements hold the slots.
 */
final class TypicalLatency {
  private static final double SHORTEST_MEMORY_SECONDS = 1;

  /** Caps each sample, so that one statement that ran for an hour does not dominate. */
  private static final double LONGEST_SECONDS = 30;

  private double sum;
  private double squares;
  private double secondsSinceDecay;

  void sample(double took) {
    if (secondsSinceDecay > 0) {
      double kept = Math.exp(-secondsSinceDecay / Math.max(SHORTEST_MEMORY_SECONDS, seconds()));
      sum *= kept;
      squares *= kept;
      secondsSinceDecay = 0;
    }
    double capped = Math.min(took, LONGEST_SECONDS);
    sum += capped;
    squares += capped * capped;
  }

  void pass(double elapsed) {
    secondsSinceDecay += elapsed;
  }

  double seconds() {
    return sum == 0 ? 0 : squares / sum;
  }
}
