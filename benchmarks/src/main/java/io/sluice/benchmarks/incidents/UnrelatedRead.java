package io.sluice.benchmarks.incidents;

import io.sluice.benchmarks.Table;
import io.sluice.benchmarks.Timeline;
import java.sql.Connection;

/** Statements pile up behind another program's lock, and a read of another table arrives. */
final class UnrelatedRead implements Scenario {
  private static final int BLOCKED = 40;
  private static final double LOCK_SECONDS = 3;

  @Override
  public String name() {
    return "unrelated-read";
  }

  @Override
  public String description() {
    return """
        Another program holds a row's lock for 3 s, and 40 updates wait for it. Meanwhile another table is
        read four times. Each read should take under 250 ms.""";
  }

  @Override
  public void run(Testbed testbed) throws Exception {
    var table = new Table("Stack", "First read, ms", "Slowest read, ms", "Failed updates");
    for (StackKind kind : testbed.stacks()) {
      for (History history : History.of(kind)) {
        try (Run run = testbed.newRun(kind)) {
          Arrivals writers =
              run.arrivals("updates", BLOCKED, Weight.HEAVY, Request.of(Shop::updateTheBranch));
          Arrivals readers = run.arrivals("reads", 4, Weight.LIGHT, Request.of(Shop::lookUp));
          Connection owner = run.connectDirectly();
          history.applyTo(run);

          owner.setAutoCommit(false);
          Shop.updateTheBranch(owner);
          Timeline timeline = Timeline.startingIn(0.05);
          var updating = writers.start(timeline, Schedule.at(new double[BLOCKED]));
          var reading = readers.start(timeline, Schedule.at(0.2, 0.8, 1.4, 2));
          timeline.sleepUntil(LOCK_SECONDS);
          owner.commit();
          Answers reads = reading.await(10);
          table.formattedRow(
              "%s | %,.1f | %,.1f | %d",
              history.title(kind),
              reads.all().get(0).millis(),
              reads.percentileMillis(100),
              updating.await(10).failed().count());
        }
      }
    }
  }
}
