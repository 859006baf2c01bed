package io.sluice.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.Priority;
import org.junit.jupiter.api.Test;

/** Syncs take turns, so no one of them may grow with the partitions that have come and gone. */
class ManyPartitionsIT {
  private static final int PARTITIONS = 1500;
  private static final String POLICY =
      """
      { "queues": { "q": { "maxConcurrent": 1, %s } }, "rules": [{ "queues": ["q"] }] }
      """;

  @Test
  void thoseThatEndedWhileTheStoreWasAwayAreForgotten() throws Exception {
    try (var simulation = new Simulation(0, POLICY.formatted("\"partitioned\": true"))) {
      SimulatedProcess process = useManyWhileCutOff(simulation);

      assertThat(process.leases.isIdle()).isTrue();
      simulation.runFor(4000);
      assertThat(process.leases.isAway()).isFalse();
      assertThat(simulation.mostReports).isZero();
    }
  }

  @Test
  void whatTheyUsedOfARateIsReportedInSmallCalls() throws Exception {
    String rate = "\"partitioned\": true, \"rate\": { \"limit\": 1, \"period\": \"1h\" }";
    try (var simulation = new Simulation(0, POLICY.formatted(rate))) {
      useManyWhileCutOff(simulation);

      simulation.runFor(4000);
      assertThat(simulation.mostReports).isLessThan(PARTITIONS / 5);
      assertThat(simulation.stored("count(*) FROM sluice.claims")).isEqualTo(PARTITIONS);
    }
  }

  @Test
  void aFairQueueRemembersOnlyTheLatestTurns() throws Exception {
    try (var simulation = new Simulation(0, POLICY.formatted("\"order\": \"fair\""))) {
      simulation.start(true).submit("busy", 60_000);
      simulation.runFor(100);
      simulation.execute(
          """
          INSERT INTO sluice.turns SELECT name, instance, 1, part, reported_at - part
          FROM sluice.claims, generate_series(1, 30000) part
          """);

      simulation.runFor(3000);
      assertThat(simulation.stored("max(part) FROM sluice.turns WHERE project = 1"))
          .isBetween(9_000L, 10_000L);
    }
  }

  private static SimulatedProcess useManyWhileCutOff(Simulation simulation) throws Exception {
    SimulatedProcess process = simulation.start(true);
    simulation.runFor(10);
    process.cutOff(12_000);
    simulation.runFor(7000);
    assertThat(process.leases.isAway()).isTrue();
    for (int i = 0; i < PARTITIONS; i++) {
      process.submit("shop", "tenant " + i, Priority.INTERACTIVE, 0);
      simulation.runFor(1);
    }
    simulation.runFor(3000);
    return process;
  }
}
