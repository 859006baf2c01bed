package io.sluice.internal.store;

import static io.sluice.Priority.BATCH;
import static io.sluice.Priority.INTERACTIVE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.Priority;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Who is next among the waiters of several processes, on a simulated clock. */
class SharedOrderIT {
  private static final long LONG = 3_600_000;

  private Simulation simulation;
  private SimulatedProcess a;
  private SimulatedProcess b;
  private SimulatedProcess c;

  private void start(String queue, String more) throws Exception {
    simulation =
        new Simulation(
            1,
            "{'queues': {'q': {%s}}, 'rules': [{'queues': ['q']}] %s}"
                .formatted(queue, more)
                .replace('\'', '"'));
    a = simulation.start(true);
    b = simulation.start(true);
    c = simulation.start(false);
    simulation.runFor(10);
  }

  @AfterEach
  void stop() throws Exception {
    if (simulation != null) {
      simulation.close();
    }
  }

  /** Each arrives more than the reuse time after the one before. */
  private SimulatedStatement arrive(
      SimulatedProcess process, String project, String partition, Priority priority)
      throws Exception {
    SimulatedStatement statement = process.submit(project, partition, priority, LONG);
    simulation.runFor(150);
    return statement;
  }

  private SimulatedStatement arrive(SimulatedProcess process, String project) throws Exception {
    return arrive(process, project, "", INTERACTIVE);
  }

  /** Ends a statement, and returns those that start because of it. */
  private List<SimulatedStatement> end(SimulatedStatement statement) throws Exception {
    List<SimulatedStatement> before = simulation.running();
    statement.process.after(0, statement::end);
    simulation.runFor(150);
    return simulation.running().stream().filter(each -> !before.contains(each)).toList();
  }

  private void startChain() throws Exception {
    simulation =
        new Simulation(
            1,
            """
            {"queues": {"first": {"maxConcurrent": 1}, "second": {"maxConcurrent": 1}},
             "rules": [{"queues": ["first", "second"]}]}
            """);
    a = simulation.start(true);
    b = simulation.start(true);
    simulation.runFor(100);
  }

  @Test
  void aChainOfTwoFullQueuesIsHandedOverWithoutIdling() throws Exception {
    startChain();
    List<SimulatedStatement> started = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      repeat(i % 2 == 0 ? a : b, started);
    }
    simulation.runFor(1000);

    assertThat(started.size()).as("of the 500 that fit").isGreaterThan(450);
  }

  private void repeat(SimulatedProcess process, List<SimulatedStatement> started) {
    process.submit("p", 2).onStart =
        statement -> {
          started.add(statement);
          process.after(MILLISECONDS.toNanos(2), () -> repeat(process, started));
        };
  }

  @Test
  void aLoneStatementTakesOneCallForItsWholeChainAndOneToGiveItBack() throws Exception {
    startChain();
    int before = simulation.syncs;

    SimulatedStatement lone = a.submit("p", 5);
    simulation.runFor(5);

    assertThat(lone.starts).isEqualTo(1);
    assertThat(simulation.syncs - before).isEqualTo(1);
    simulation.runFor(500);
    assertThat(simulation.syncs - before).isEqualTo(2);
    assertThat(simulation.counted()).isZero();
  }

  @Test
  void anIdleProcessCallsOnceASecond() throws Exception {
    start("'maxConcurrent': 1", "");
    end(arrive(a, "p"));
    int before = simulation.syncs;

    simulation.runFor(30_000);

    assertThat(simulation.syncs - before).isEqualTo(30 * simulation.processes.size());
  }

  @Test
  void aBusyProcessGivesUpItsSlotAfterTheReuseTime() throws Exception {
    start("'maxConcurrent': 1", "");
    for (int i = 0; i < 200; i++) {
      a.submit("p", 1);
    }
    simulation.runFor(30);
    SimulatedStatement other = b.submit("p", 1);
    simulation.runFor(1);
    List<SimulatedStatement> later =
        IntStream.range(0, 200).mapToObj(i -> a.submit("p", 1)).toList();
    simulation.runFor(600);

    assertThat(other.ended).isTrue();
    assertThat(later).allMatch(statement -> statement.ended);
    assertThat(later)
        .filteredOn(statement -> statement.startedAt < other.startedAt)
        .hasSizeLessThanOrEqualTo(20);
  }

  @Test
  void theProjectWithTheFewestRunningAnywhereIsNext() throws Exception {
    start("'maxConcurrent': 5, 'order': 'fair'", "");
    List<SimulatedStatement> ofA =
        List.of(arrive(a, "A"), arrive(a, "A"), arrive(b, "A"), arrive(b, "A"));
    arrive(c, "B");
    // Process c runs one of B's and none of A's, so by its own counts A would be next.
    arrive(c, "A");
    SimulatedStatement ofB = arrive(c, "B");

    assertThat(end(ofA.get(0))).containsExactly(ofB);
  }

  @Test
  void batchWorkLeavesOneSlotAndGoesLast() throws Exception {
    start("'maxConcurrent': 3", "");
    SimulatedStatement first = arrive(a, "p", "", BATCH);
    arrive(b, "p", "", BATCH);
    SimulatedStatement third = arrive(c, "p", "", BATCH);
    assertThat(third.starts).isZero();

    assertThat(arrive(c, "p").starts).isEqualTo(1);
    SimulatedStatement interactive = arrive(b, "p");
    assertThat(end(first)).containsExactly(interactive);
  }

  @Test
  void batchWorkThatHasWaitedAMinuteGoesFirst() throws Exception {
    start("'maxConcurrent': 1", "");
    SimulatedStatement holder = arrive(a, "p");
    SimulatedStatement batch = arrive(b, "p", "", BATCH);
    arrive(a, "p");
    simulation.runFor(61_000);

    assertThat(end(holder)).containsExactly(batch);
  }

  @Test
  void theLatestToArriveAnywhereFindNoPlace() throws Exception {
    start("'maxConcurrent': 1, 'maxQueued': 2", "");
    SimulatedStatement holder = arrive(a, "p");
    List<SimulatedStatement> rush = new ArrayList<>();
    for (SimulatedProcess process : List.of(a, b, c, a, b, c)) {
      rush.add(process.submit("p", LONG));
    }
    simulation.runFor(150);
    assertThat(rush).filteredOn(statement -> !statement.refused).hasSize(2);

    holder.process.after(0, holder::end);
    assertThat(arrive(b, "p").refused).as("a place that was freed just now").isFalse();
    assertThat(arrive(c, "p").refused).isTrue();
  }

  @Test
  void aProjectsWaitersAreBoundedOverAllProcesses() throws Exception {
    start(
        "'maxConcurrent': 100",
        ", 'reservations': {'r': {'targetConcurrency': 2}}, 'organization': {'maxQueuedInteractive': 1},"
            + " 'projects': {'p': {'reservation': 'r'}, 'other': {'reservation': 'r'}}");
    arrive(a, "p");
    arrive(b, "p");

    assertThat(arrive(a, "p").refused).isFalse();
    assertThat(arrive(b, "p").refused).isTrue();
    assertThat(arrive(b, "other").refused).isFalse();
  }

  @Test
  void aRateOutlivesTheProcessThatUsedItUp() throws Exception {
    start("'maxConcurrent': 5, 'rate': {'limit': 2, 'period': '30s'}", "");
    SimulatedStatement first = a.submit("p", 1);
    a.submit("p", 1);
    simulation.runFor(100);
    a.kill();
    SimulatedStatement third = b.submit("p", 1);
    simulation.runFor(31_000);

    assertThat(third.startedAt - first.startedAt)
        .isBetween(MILLISECONDS.toNanos(30_000), MILLISECONDS.toNanos(30_010));
  }

  @Test
  void allFollowTheDynamicLimitOfTheProcessWithTheMostSlots() throws Exception {
    start("'dynamic': true", "");
    for (int i = 0; i < 200; i++) {
      (i < 30 ? a : b).submit("p", LONG);
      simulation.runFor(i == 29 ? 50 : 0);
    }
    // Nothing shows an overload, so the limit rises, though the process that sets it has no waiter.
    simulation.runFor(4200);
    assertThat(simulation.running()).hasSize(200);
    assertThat(b.scheduler.instances().get(0).limit())
        .isEqualTo(a.scheduler.instances().get(0).limit())
        .isGreaterThanOrEqualTo(200);
  }

  @Test
  void aDynamicLimitFallsWhenAllProcessesTogetherOverloadTheDatabase() throws Exception {
    start("'dynamic': true", "");
    for (int i = 0; i < 48; i++) {
      keepBusy(simulation.processes.get(i % 3 / 2));
    }
    simulation.runFor(40_000);

    assertThat(simulation.running()).hasSizeBetween(2, 16);
  }

  /** A client of a database that is at its best with four statements, and thrashes beyond. */
  private void keepBusy(SimulatedProcess process) {
    process.submit("p", LONG).onStart =
        statement -> {
          double crowding = Math.max(1, simulation.running().size() / 4.0);
          long nanos = (long) (MILLISECONDS.toNanos(60) * Math.pow(crowding, 1.3));
          process.after(
              nanos,
              () -> {
                statement.sample(nanos);
                statement.end();
                keepBusy(process);
              });
        };
  }
}
