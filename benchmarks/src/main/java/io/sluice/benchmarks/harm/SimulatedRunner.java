package io.sluice.benchmarks.harm;

import io.sluice.benchmarks.Tracing;
import java.util.List;

/** Plays workloads on a simulated clock, with no threads. A run always has the same outcome. */
final class SimulatedRunner implements Runner {
  /** A client hangs if it has not finished this long after the workload's end. */
  private static final double PATIENCE_SECONDS = 120;

  private static final long TICKS_PER_TRACE =
      Math.round(Tracing.PERIOD_SECONDS / AdmissionControl.TICK_SECONDS);

  private final String name;
  private final AdmissionControl.Factory subject;

  /**
   * The subject is the admission control that plays Sluice's part, and the name says what it is.
   */
  SimulatedRunner(String name, AdmissionControl.Factory subject) {
    this.name = name;
    this.subject = subject;
  }

  @Override
  public String title() {
    return "A simulated database, with " + name;
  }

  @Override
  public Scale scale() {
    return Scale.SIMULATED;
  }

  @Override
  public Outcome run(Workload workload, boolean withSluice) {
    var loop = new EventLoop();
    var database = new SimulatedDatabase(loop, workload.cores());
    AdmissionControl control = withSluice ? subject.create(loop::nanos) : new AdmitEverything();
    List<Tally> tallies = Tally.forEachGroup(workload);
    for (int index = 0; index < tallies.size(); index++) {
      Group group = workload.groups().get(index);
      for (int client = 0; client < group.clients(); client++) {
        var choices = new Choices(workload, index, client);
        new SimulatedClient(loop, database, control, group, choices, tallies.get(index))
            .awaitNextScript();
      }
    }
    double end = workload.seconds() + PATIENCE_SECONDS;
    for (long tick = 1;
        loop.seconds() < end && !tallies.stream().allMatch(Tally::allFinished);
        tick++) {
      loop.advance(AdmissionControl.TICK_SECONDS);
      control.tick();
      if (Tracing.ENABLED && tick % TICKS_PER_TRACE == 0) {
        double now = loop.seconds();
        Tracing.print(
            now, withSluice ? "with" : "without", control.describe(), Tally.trace(tallies, now));
      }
    }
    return Tally.outcome(tallies);
  }
}
