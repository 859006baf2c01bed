package io.sluice.benchmarks.harm;

import java.util.OptionalDouble;
import java.util.SplittableRandom;

/** One client's random choices. They are the same in every run, whatever the other clients do. */
final class Choices {
  private final Group group;
  private final String client;
  private final SplittableRandom steps;
  private final SplittableRandom arrivals;
  private double lastDue;
  private int scripts;
  private int newFingerprints;

  Choices(Workload workload, int group, int client) {
    this.group = workload.groups().get(group);
    this.client = group + "_" + client;
    steps = new SplittableRandom((workload.seed() << 24) + ((long) group << 16) + client).split();
    arrivals = steps.split();
    lastDue = this.group.from();
  }

  /** The second at which to begin the script next, or nothing if the group's time is over. */
  OptionalDouble nextBeginning(double now) {
    if (group.pacing() instanceof Pacing.Steady steady) {
      lastDue += arrivals.nextExponential() * group.clients() / steady.perSecond();
    } else if (group.pacing() instanceof Pacing.Bursts bursts) {
      lastDue = group.from() + scripts * bursts.everySeconds();
    }
    scripts++;
    double beginning = Math.max(lastDue, now);
    return beginning < group.to() ? OptionalDouble.of(beginning) : OptionalDouble.empty();
  }

  /** Varies the length by up to a quarter, so that clients don't stay in step. */
  double millis(Length length) {
    boolean other = steps.nextDouble() < length.otherShare();
    return (other ? length.otherMillis() : length.usualMillis()) * steps.nextDouble(0.75, 1.25);
  }

  int row(Step.Lock lock) {
    return lock.firstRow() + steps.nextInt(lock.rows());
  }

  String name(Fingerprint fingerprint) {
    return fingerprint.newEachTime()
        ? fingerprint.name() + "_" + client + "_" + newFingerprints++
        : fingerprint.name();
  }
}
