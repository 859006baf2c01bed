package io.sluice.internal.queue;

import static io.sluice.internal.queue.Fixtures.oneQueue;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

/**
 * What the cost of flows does to the order. A name such as {@code a#report} is a flow of user a.
 */
class FlowOrderTest {
  private static final String THREE_LOOKUPS =
      """
      l1 by a#lookup -> running; pass PT0.001S -> ; end l1 ->
      l2 by a#lookup -> running; pass PT0.001S -> ; end l2 ->
      l3 by a#lookup -> running; pass PT0.001S -> ; end l3 ->
      """;

  private static void check(String options, String script) {
    try (Rig rig = new Rig(oneQueue(options))) {
      rig.run(script);
    }
  }

  @Test
  void aLookupGoesAheadOfABacklogOfReportsButNotInAFirstComeQueue() {
    String backlog =
        THREE_LOOKUPS
            + "r1 by a#report -> running; r2 r3 by a#report -> queued; l4 by a#lookup -> queued; pass PT1S -> ;";
    check(
        "'maxConcurrent': 1, 'order': 'fair'",
        backlog + "end r1 -> l4; end l4 -> r2; end r2 -> r3");
    check("'maxConcurrent': 1", backlog + "end r1 -> r2; end r2 -> r3; end r3 -> l4");
  }

  @Test
  void slowFlowsLeaveASlotWhileQuickOnesKeepComing() {
    check(
        "'maxConcurrent': 2, 'order': 'fair'",
        THREE_LOOKUPS
            + """
            r1 by a#report -> running; r2 by a#report -> queued; pass PT2S ->
            l4 by a#lookup -> running; pass PT0.001S -> ; end l4 ->
            pass PT2.9S -> ; pass PT0.2S -> r2
            """);
  }

  @Test
  void aTieGoesToTheTenantThatHasUsedLessTime() {
    check(
        "'maxConcurrent': 1, 'order': 'fair'",
        """
        x1 by a/x -> running; x2 by a/x -> queued; y1 y2 y3 by a/y -> queued
        pass PT1S -> ; end x1 -> y1; pass PT0.01S -> ; end y1 -> y2; pass PT0.01S -> ; end y2 -> y3
        pass PT0.01S -> ; end y3 -> x2
        """);
  }

  @Test
  void aHeavyFlowGetsItsTurnWithinSecondsAmongManyLightOnes() {
    try (Rig rig = new Rig(oneQueue("'maxConcurrent': 1, 'order': 'fair'"))) {
      rig.run("r0 by a#report -> running; end r0 ->");
      rig.run(
          "r1 by a#report -> running; pass PT3S -> ; l0 by a#0 -> queued; r2 by a#report -> queued; end r1 -> l0");
      int light = 0;
      for (; light < 1000 && rig.admissions.get("r2").isWaiting(); light++) {
        rig.submit("l" + (light + 1), "a#" + (light + 1) / 2);
        rig.pass(Duration.ofMillis(15));
        rig.end("l" + light);
      }
      assertThat(light * 15).as("milliseconds waited").isBetween(500, 6000);
    }
  }

  @Test
  void aFloodOfNewStatementsSharesTheSlotsWithAKnownFlow() {
    check(
        "'maxConcurrent': 3, 'order': 'fair'",
        """
        k0 by a#known -> running; end k0 ->
        k1 by a#known -> running; n1 by a#1 -> running; n2 by a#2 -> running; k2 by a#known -> queued
        n3 by a#3 -> queued; n4 by a#4 -> queued; k3 by a#known -> queued
        end k1 -> k2; end n1 -> n3; end n2 -> n4; end k2 -> k3
        """);
  }
}
