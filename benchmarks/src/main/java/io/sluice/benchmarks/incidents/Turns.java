package io.sluice.benchmarks.incidents;

/** Two rivals' totals from alternating turns. A machine's speed drifts by more than they differ. */
record Turns(Lap subject, Lap reference) {
  /** Runs one rival for a moment. */
  interface Turn {
    Lap take() throws InterruptedException;
  }

  /** The rivals go first in alternate rounds, so that a steady drift favours neither. */
  static Turns of(int rounds, Turn subject, Turn reference) throws InterruptedException {
    Lap subjects = subject.take();
    Lap references = reference.take();
    for (int round = 1; round < rounds; round++) {
      if (round % 2 == 0) {
        subjects = subjects.plus(subject.take());
        references = references.plus(reference.take());
      } else {
        references = references.plus(reference.take());
        subjects = subjects.plus(subject.take());
      }
    }
    return new Turns(subjects, references);
  }

  /** Each turn counts those seconds, after a fifth as long for the clients to get going. */
  static Turns of(int rounds, double seconds, Clients subject, Clients reference)
      throws InterruptedException {
    return of(
        rounds, () -> subject.run(seconds / 5, seconds), () -> reference.run(seconds / 5, seconds));
  }

  /** The subject's throughput as a percentage of the reference's. */
  double percent() {
    return 100 * subject.perSecond() / reference.perSecond();
  }
}
