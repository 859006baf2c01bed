package io.sluice.internal.limit;

/**
 * How long the database takes to answer a change of the limit: the length of recent statements,
 * weighted by their length, since it is the long ones that hold the slots.
 */
final class Pace {
  private static final double SHORTEST_MEMORY_SECONDS = 1;

  /** Keeps one statement that ran for an hour from setting the pace. */
  private static final double LONGEST_SECONDS = 30;

  private double sum;
  private double squares;
  private double unforgotten;

  void sample(double took) {
    if (unforgotten > 0) {
      double kept = Math.exp(-unforgotten / Math.max(SHORTEST_MEMORY_SECONDS, seconds()));
      sum *= kept;
      squares *= kept;
      unforgotten = 0;
    }
    double capped = Math.min(took, LONGEST_SECONDS);
    sum += capped;
    squares += capped * capped;
  }

  void pass(double elapsed) {
    unforgotten += elapsed;
  }

  double seconds() {
    return sum == 0 ? 0 : squares / sum;
  }
}
