package io.sluice.internal.store;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.Priority;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random statements over a network that loses, repeats and delays. {@code -Dseeds=N} runs more. */
class ProtocolSimulationIT {
  private static final int GLOBAL = 4;
  private static final int EACH_PROJECT = 3;
  private static final int RATE = 6;
  private static final String POLICY =
      """
      { "queues": {
          "project.${PROJECT}": { "maxConcurrent": 3, "maxQueued": 30 },
          "metered": { "maxConcurrent": 2, "rate": { "limit": 6, "period": "1s" } },
          "global": { "maxConcurrent": 4, "order": "fair" } },
        "rules": [
          { "project": "metered", "queues": ["metered", "global"] },
          { "queues": ["project.${PROJECT}", "global"] } ] }
      """;

  private final List<SimulatedStatement> statements = new ArrayList<>();
  private int mostRunning;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void limitsAndRatesAreExactWhileNoLeaseEnds(long seed) throws Exception {
    try (var simulation = start(seed)) {
      for (int second = 0; second < 12; second++) {
        if (second % 5 == 2) {
          anyProcess(simulation).freeze(simulation.random.nextInt(2500));
        }
        load(simulation, 1000);
      }
      drain(simulation);

      assertThat(statements).noneMatch(statement -> statement.excused);
      long[] starts =
          statements.stream()
              .filter(statement -> statement.starts > 0 && statement.project().equals("metered"))
              .mapToLong(statement -> statement.startedAt)
              .sorted()
              .toArray();
      assertThat(starts).hasSizeGreaterThan(3 * RATE);
      for (int i = RATE; i < starts.length; i++) {
        assertThat(starts[i] - starts[i - RATE]).isGreaterThanOrEqualTo(1_000_000_000L);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void onlyProcessesThatAreOutOfTouchExceedALimit(long seed) throws Exception {
    try (var simulation = start(seed)) {
      for (int fault = 0; fault < 4; fault++) {
        load(simulation, 1500);
        switch ((int) ((seed + fault) % 4)) {
          case 0 -> anyProcess(simulation).freeze(9000 + simulation.random.nextInt(3000));
          case 1 -> anyProcess(simulation).cutOff(5000 + simulation.random.nextInt(7000));
          case 2 -> simulation.crashStore();
          default -> {
            anyProcess(simulation).kill();
            simulation.start(true);
          }
        }
        load(simulation, simulation.random.nextInt(6000));
      }
      drain(simulation);
    }
  }

  private static Simulation start(long seed) throws Exception {
    var simulation = new Simulation(seed, POLICY);
    for (int i = 0; i < 4; i++) {
      simulation.start(i > 0);
    }
    simulation.runFor(10);
    simulation.loss = 0.03;
    return simulation;
  }

  private static SimulatedProcess anyProcess(Simulation simulation) {
    return simulation.processes.get(simulation.random.nextInt(simulation.processes.size()));
  }

  private void load(Simulation simulation, long millis) throws Exception {
    Random random = simulation.random;
    for (long left = millis; left > 0; ) {
      SimulatedProcess process = anyProcess(simulation);
      String project = List.of("a", "b", "metered").get(random.nextInt(3));
      for (int burst = random.nextInt(4); burst >= 0; burst--) {
        SimulatedStatement statement =
            process.submit(
                project,
                "tenant " + random.nextInt(3),
                random.nextInt(5) == 0 ? Priority.BATCH : Priority.INTERACTIVE,
                random.nextInt(10) == 0 ? random.nextInt(900) : random.nextInt(15));
        statement.onStart = started -> checkLimits(simulation, started);
        statements.add(statement);
        if (random.nextInt(8) == 0) {
          process.after(MILLISECONDS.toNanos(random.nextInt(50)), statement::cancelIfWaiting);
        }
      }
      int pause = random.nextInt(200);
      simulation.runFor(pause);
      left -= pause;
    }
  }

  private void checkLimits(Simulation simulation, SimulatedStatement started) {
    List<SimulatedStatement> running = simulation.running();
    running.stream()
        .filter(each -> each.process.isWrittenOff())
        .forEach(SimulatedStatement::excuse);
    List<SimulatedStatement> counted = running.stream().filter(each -> !each.excused).toList();
    mostRunning = Math.max(mostRunning, counted.size());
    assertThat(counted).hasSizeLessThanOrEqualTo(GLOBAL);
    assertThat(counted)
        .filteredOn(each -> each.project().equals(started.project()))
        .hasSizeLessThanOrEqualTo(EACH_PROJECT);
    assertThat(counted)
        .filteredOn(each -> each.chain.route().request().priority() == Priority.BATCH)
        .hasSizeLessThan(GLOBAL);
  }

  private void drain(Simulation simulation) throws Exception {
    simulation.loss = 0;
    List<SimulatedStatement> alive = statements.stream().filter(s -> !s.process.isDead()).toList();
    for (int second = 0; second < 120 && !alive.stream().allMatch(s -> isOver(s)); second++) {
      simulation.runFor(1000);
    }
    assertThat(alive).as("none hangs").allMatch(ProtocolSimulationIT::isOver);
    assertThat(statements).as("none runs twice").allMatch(statement -> statement.starts <= 1);
    assertThat(mostRunning).isEqualTo(GLOBAL);

    simulation.runFor(12_000);
    assertThat(simulation.counted()).as("what the store still counts").isZero();
    assertThat(simulation.processes).allMatch(each -> each.isDead() || each.leases.isIdle());
  }

  private static boolean isOver(SimulatedStatement statement) {
    return statement.ended || statement.refused || statement.cancelled;
  }
}
