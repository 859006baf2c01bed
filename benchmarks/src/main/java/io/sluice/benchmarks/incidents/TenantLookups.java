package io.sluice.benchmarks.incidents;

import io.sluice.benchmarks.Table;
import io.sluice.benchmarks.Timeline;

/** A tenant's lookups share its two slots with its own reports. */
final class TenantLookups implements Scenario {
  private static final String POLICY =
      """
      {
        "queues": {"tenant": {"maxConcurrent": 2, "partitioned": true, "order": "fair"}},
        "rules": [{"queues": ["tenant"]}]
      }""";
  private static final double COUNT_FROM = 2;
  private static final double END = 7;

  @Override
  public String name() {
    return "tenant-lookups";
  }

  @Override
  public String description() {
    return """
        Sluice has a fair queue of 2 slots for each tenant. 32 clients of one tenant repeat a report, and 50
        of its lookups arrive each second. From second 2, the lookups should not wait behind the reports.""";
  }

  @Override
  public void run(Testbed testbed) throws Exception {
    var table = new Table("Stack", "Lookups' p50, ms", "Lookups' p99, ms", "Reports/s");
    Request report = Request.of(Shop::aggregate).forTenant("acme");
    Request lookup = Request.of(Shop::lookUp).forTenant("acme");
    for (StackKind kind : testbed.stacks()) {
      try (Run run = testbed.newRun(kind, Stack.Settings.withPolicy(POLICY))) {
        Clients reporters = run.clients("reports", 32, Weight.HEAVY, report);
        Arrivals users = run.arrivals("lookups", 200, Weight.LIGHT, lookup);
        Timeline timeline = Timeline.startingIn(0.2);
        var sending = users.start(timeline, Schedule.of(50, 0, END));
        timeline.sleepUntil(0);
        Lap reports = reporters.startAndCount(COUNT_FROM, END - COUNT_FROM);
        Answers lookups = sending.await(10).dueBetween(COUNT_FROM, END);
        table.formattedRow(
            "%s | %,.1f | %,.1f | %,.1f",
            kind.title(),
            lookups.percentileMillis(50),
            lookups.percentileMillis(99),
            reports.perSecond());
      }
    }
  }
}
