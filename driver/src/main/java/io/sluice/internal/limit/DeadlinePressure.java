package io.sluice.internal.limit;

/** Tells from a crowd's recent admissions whether their deadlines are in danger. */
final class DeadlinePressure {
  private static final double MEMORY_SECONDS = 0.5;

  // These counts fade with time.
  private double ended;
  private double withDeadline;
  private double pressed;

  /** Returns whether an admission's request has spent most of its timeout in the database. */
  static boolean isPressed(Limit.Sample sample) {
    return sample.spent() > 0.5;
  }

  void add(Limit.Sample sample) {
    ended++;
    withDeadline += sample.spent() >= 0 ? 1 : 0;
    pressed += isPressed(sample) ? 1 : 0;
  }

  void pass(double seconds) {
    double kept = Math.exp(-seconds / MEMORY_SECONDS);
    ended *= kept;
    withDeadline *= kept;
    pressed *= kept;
  }

  boolean mostHaveDeadlines() {
    return withDeadline > ended / 2;
  }

  boolean someArePressed() {
    return pressed >= 2;
  }

  boolean mostArePressed() {
    return someArePressed() && pressed > ended / 2;
  }
}
