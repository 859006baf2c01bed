package io.sluice.internal.limit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class ThroughputGainTest {
  private static final double LATENCY = 0.001;

  @Test
  void twiceTheLatencyAtTwiceTheConcurrencyIsNoGain() {
    assertGain(second(8, 8000, 0.001), second(16, 8000, 0.002), 1);
  }

  @Test
  void aSlowdownCountsOnlyForTheTimeSpentInTheDatabase() {
    // Admissions last 1 + 9 ms, and then 2 + 9 ms.
    assertGain(second(10, 1000, 0.001), second(20, 1818, 0.002), 1.818);
  }

  @Test
  void theTimeThatWaitingCostsOutsideTheDatabaseCounts() {
    // Under the lower limit a slot lies idle while its next holder wakes up.
    assertGain(second(32, 8000, 0.001), second(64, 20_000, 0.003), 2.5);
  }

  @Test
  void moreOfTheHeavyStatementsIsNoSlowdown() {
    LatencySamples lower = second(10, 9000, 0.001);
    add(lower, 2, 10, 10, 0.1);
    LatencySamples higher = second(20, 2000, 0.001);
    add(higher, 2, 20, 180, 0.1);

    assertGain(lower, higher, 2);
  }

  @Test
  void differentStatementsCannotBeCompared() {
    var other = new LatencySamples();
    add(other, 2, 16, 16, 1);
    other.pass(1, 0);

    assertThat(ThroughputGain.between(second(8, 8000, 0.001), other, LATENCY)).isNull();
  }

  private static void assertGain(LatencySamples lower, LatencySamples higher, double factor) {
    assertThat(Math.exp(ThroughputGain.between(lower, higher, LATENCY).throughput()))
        .isCloseTo(factor, within(0.01));
  }

  private static LatencySamples second(int running, int statements, double took) {
    var timings = new LatencySamples();
    add(timings, 1, running, statements, took);
    timings.pass(1, 0);
    return timings;
  }

  private static void add(
      LatencySamples to, long fingerprint, int running, int statements, double took) {
    for (int i = 0; i < statements; i++) {
      to.sample(fingerprint, took, running);
    }
    to.pass(0, statements);
  }
}
