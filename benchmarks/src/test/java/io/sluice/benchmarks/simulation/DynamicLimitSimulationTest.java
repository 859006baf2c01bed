package io.sluice.benchmarks.simulation;

import static io.sluice.benchmarks.simulation.Capacity.unlimited;
import static io.sluice.benchmarks.simulation.Capacity.upTo;
import static io.sluice.benchmarks.simulation.Workload.around;
import static io.sluice.benchmarks.simulation.Workload.exactly;
import static io.sluice.benchmarks.simulation.Workload.transactions;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import io.sluice.benchmarks.simulation.Simulation.Result;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DynamicLimitSimulationTest {
  private static final int SEEDS = 5;

  static List<Scenario> overloads() {
    return Scenario.OVERLOADS;
  }

  static List<Scenario> overloadsOfQuickStatements() {
    return overloads().stream().filter(scenario -> scenario.seconds() < 600).toList();
  }

  static List<Named<Workload>> healthyWorkloads() {
    return List.of(
        named("50 ms", exactly(0.05)),
        named("about 100 ms", around(0.1)),
        named("500 ms", exactly(0.5)),
        named("transactions that mostly think", transactions(0.05, 0.1)));
  }

  @ParameterizedTest
  @MethodSource("overloadsOfQuickStatements")
  void settlesNearTheBestFixedLimit(Scenario scenario) {
    int end = scenario.seconds();
    int best = scenario.bestLimit();
    for (int seed = 0; seed < SEEDS; seed++) {
      Result result = Simulation.run(scenario, Limiter.sluice(0), seed);

      assertThat(result.throughput(Scenario.SETTLED, end))
          .isGreaterThan(0.9 * scenario.throughput(Limiter.fixed(best), seed));
      assertThat(result.medianLimit(2 * end / 3, end)).isBetween(best * 2 / 3, best * 2);
    }
  }

  /** When statements turn slow the limit must open, and a trial then takes minutes. */
  @ParameterizedTest
  @MethodSource("overloads")
  void doesBetterThanNoLimit(Scenario scenario) {
    for (int seed = 0; seed < SEEDS; seed++) {
      assertThat(scenario.throughput(Limiter.sluice(0), seed))
          .isGreaterThan(0.99 * scenario.throughput(Limiter.fixed(scenario.clients()), seed));
    }
  }

  /** Keeps the yardstick honest. */
  @ParameterizedTest
  @MethodSource("overloads")
  void noFixedLimitBeatsTheBestOne(Scenario scenario) {
    double best = scenario.throughput(Limiter.fixed(scenario.bestLimit()), 0);
    for (double factor : new double[] {0.5, 0.75, 0.9, 1.1, 1.25, 2}) {
      int other = (int) Math.round(factor * scenario.bestLimit());

      assertThat(scenario.throughput(Limiter.fixed(other), 0)).isLessThan(1.01 * best);
    }
  }

  @ParameterizedTest
  @MethodSource("healthyWorkloads")
  void aWideHealthyWorkloadHasFullSpeedWithinFiveSeconds(Workload workload) {
    assertFullSpeed(new Scenario("wide", 2000, 15, unlimited(), workload, 2000), 0, 5);
  }

  @ParameterizedTest
  @MethodSource("healthyWorkloads")
  void soHasOneThatFollowsAnOverload(Workload workload) {
    Capacity capacity = upTo(4, 0.1).until(20, unlimited());
    Workload both = around(0.005).until(20, workload);

    assertFullSpeed(new Scenario("wide", 500, 35, capacity, both, 500), 0, 25);
  }

  @Test
  void soHaveTheSameStatementsWhenOnlyTheDatabaseRecovers() {
    Capacity capacity = upTo(4, 0.1).until(20, unlimited());

    assertFullSpeed(new Scenario("recovery", 100, 35, capacity, around(0.01), 100), 0, 25);
  }

  @Test
  void trialsCostAHealthyWorkloadAtItsCeilingNextToNothing() {
    assertFullSpeed(new Scenario("ceiling", 200, 30, unlimited(), around(0.05), 100), 100, 0);
  }

  @Test
  void aChangeOfMixUnderTheLimitIsNotTakenForOverload() {
    Workload workload = around(0.001).until(3, around(1));
    var scenario = new Scenario("mix", 30, 60, unlimited(), workload, 30);

    assertNobodyIsHeldBack(scenario);
  }

  @Test
  void aShortHiccupIsNotTakenForOverload() {
    Capacity capacity = unlimited().until(5, upTo(8, 0)).until(5.5, unlimited());
    var scenario = new Scenario("hiccup", 30, 10, capacity, around(0.01), 30);

    assertFullSpeed(scenario, 0, 0);
  }

  @Test
  void fallsWhenStatementsSlowDownUnderALimitThatIsNotReached() {
    Capacity capacity = unlimited().until(5, upTo(6, 0.1));
    var scenario = new Scenario("slowdown", 24, 30, capacity, around(0.005), 6);

    assertThat(Simulation.run(scenario, Limiter.sluice(0), 0).medianLimit(15, 30)).isBetween(5, 9);
  }

  @Test
  void fallsFromACeilingAtWhichItStartedInOverloadAndNeverPassesIt() {
    var scenario = new Scenario("ceiling", 256, 30, upTo(8, 0.1), around(0.005), 8);
    Result result = Simulation.run(scenario, Limiter.sluice(100), 0);

    assertThat(result.medianLimit(15, 30)).isBetween(6, 12);
    assertThat(Arrays.stream(result.limits()).max()).hasValue(100);
  }

  @Test
  void fallsToTwoAndNoFurtherWhereOneWouldDo() {
    var scenario = new Scenario("serial", 64, 60, upTo(1, 0), exactly(0.01), 1);
    Result result = Simulation.run(scenario, Limiter.sluice(0), 0);

    assertThat(result.medianLimit(30, 60)).isEqualTo(2);
    assertThat(Arrays.stream(result.limits()).min()).hasValue(2);
  }

  @Test
  void longStatementsInEverySlotDoNotShutTheRestOut() {
    var scenario = new Scenario("long", 64, 60, upTo(4, 0), Scenario.withLongOnes(12, 20), 16);

    assertThat(Simulation.run(scenario, Limiter.sluice(0), 0).medianLimit(35, 60))
        .isGreaterThan(12);
  }

  private static void assertNobodyIsHeldBack(Scenario scenario) {
    int[] limits = Simulation.run(scenario, Limiter.sluice(0), 0).limits();
    assertThat(Arrays.stream(limits).min().orElseThrow())
        .isGreaterThanOrEqualTo(scenario.clients());
  }

  private static void assertFullSpeed(Scenario scenario, int ceiling, int from) {
    for (int seed = 0; seed < SEEDS; seed++) {
      Result full = Simulation.run(scenario, Limiter.fixed(scenario.bestLimit()), seed);
      Result result = Simulation.run(scenario, Limiter.sluice(ceiling), seed);

      assertThat(result.throughput(from, scenario.seconds()))
          .isGreaterThan(0.97 * full.throughput(from, scenario.seconds()));
    }
  }
}
