package io.sluice.benchmarks.incidents;

import io.sluice.benchmarks.Table;
import java.util.List;

/** Workloads that need no limit, and that any limit under their number of clients would slow. */
final class HealthyWorkloads implements Scenario {
  private record Workload(String title, int clients, Job job, int rounds, double turnSeconds) {}

  private static final List<Workload> WORKLOADS =
      List.of(
          new Workload("4 clients of TPC-B", 4, Shop::transfer, 30, 0.05),
          new Workload("4 clients of lookups", 4, Shop::lookUp, 30, 0.05),
          new Workload(
              "100 clients that sleep 50 ms",
              100,
              connection -> Shop.sleep(connection, 50),
              2,
              0.5));

  @Override
  public String name() {
    return "healthy";
  }

  @Override
  public String description() {
    return """
        Each workload runs for a second, and then in turns with the same stack without Sluice. None should
        lose anything.""";
  }

  @Override
  public void run(Testbed testbed) throws Exception {
    var table = new Table("Stack", "Workload", "Jobs/s", "Without Sluice", "Share");
    for (StackKind kind : testbed.sluiceStacks()) {
      for (Workload workload : WORKLOADS) {
        try (Run run = testbed.newRun(kind);
            Run bare = testbed.newRun(kind.withoutSluice())) {
          Request request = Request.of(workload.job());
          Clients subject = run.clients("jobs", workload.clients(), Weight.LIGHT, request);
          Clients reference = bare.clients("jobs", workload.clients(), Weight.LIGHT, request);
          reference.run(0, 1);
          subject.run(0, 1);
          Turns turns = Turns.of(workload.rounds(), workload.turnSeconds(), subject, reference);
          table.formattedRow(
              "%s | %s | %,.0f | %,.0f | %.1f%%",
              kind.title(),
              workload.title(),
              turns.subject().perSecond(),
              turns.reference().perSecond(),
              turns.percent());
        }
      }
    }
  }
}
