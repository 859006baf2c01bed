package io.sluice.benchmarks.incidents;

import io.sluice.benchmarks.Table;
import io.sluice.benchmarks.Timeline;

/** Lookups arrive while a crowd of aggregates fills the cores. */
final class QuickBesideSlow implements Scenario {
  private static final int LOOKUPS_PER_SECOND = 50;
  private static final double COUNT_FROM = 10;
  private static final double END = 16;
  private static final double TURN_SECONDS = 1;

  /** The two kinds of work on one stack. */
  private record Traffic(Clients aggregates, Arrivals lookups) {
    static Traffic on(Run run) {
      return new Traffic(
          run.clients("aggregates", 48, Weight.HEAVY, Request.of(Shop::aggregate)),
          run.arrivals("lookups", 200, Weight.LIGHT, Request.of(Shop::lookUp)));
    }

    /** The lookups go on for a second, while the last aggregates end. */
    Lap takeTurn() throws InterruptedException {
      Timeline timeline = Timeline.startingIn(0.05);
      var sending = lookups.start(timeline, Schedule.of(LOOKUPS_PER_SECOND, 0, TURN_SECONDS + 1));
      timeline.sleepUntil(0);
      Lap lap = aggregates.runToTheEnd(TURN_SECONDS);
      sending.await(10);
      return lap;
    }
  }

  @Override
  public String name() {
    return "quick-beside-slow";
  }

  @Override
  public String description() {
    return """
        48 clients repeat an aggregate, and 50 lookups arrive each second. From second 10, the lookups'
        p99 should be at most twice that with hand-split pools, or a twentieth of that with no limit.
        The aggregates should keep 90% of their throughput with no limit.""";
  }

  @Override
  public void run(Testbed testbed) throws Exception {
    var table =
        new Table(
            "Stack",
            "Lookups' p50, ms",
            "Lookups' p99, ms",
            "Aggregates/s",
            "Aggregates as a share of no limit's, in turns");
    for (StackKind kind : testbed.stacks()) {
      try (Run run = testbed.newRun(kind);
          Run bare = testbed.newRun(StackKind.NO_LIMIT)) {
        Traffic traffic = Traffic.on(run);
        Traffic rival = kind.usesSluice() ? Traffic.on(bare) : null;
        Timeline timeline = Timeline.startingIn(0.2);
        var sending = traffic.lookups().start(timeline, Schedule.of(LOOKUPS_PER_SECOND, 0, END));
        timeline.sleepUntil(0);
        Lap aggregates = traffic.aggregates().run(COUNT_FROM, END - COUNT_FROM);
        Answers lookups = sending.await(10).dueBetween(COUNT_FROM, END);
        String share =
            rival == null
                ? ""
                : Math.round(Turns.of(3, traffic::takeTurn, rival::takeTurn).percent()) + "%";
        table.formattedRow(
            "%s | %,.1f | %,.1f | %,.1f | %s",
            kind.title(),
            lookups.percentileMillis(50),
            lookups.percentileMillis(99),
            aggregates.perSecond(),
            share);
      }
    }
  }
}
