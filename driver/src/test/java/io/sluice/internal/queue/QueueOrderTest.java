package io.sluice.internal.queue;

import static io.sluice.internal.queue.Fixtures.oneQueue;

import org.junit.jupiter.api.Test;

/** Who is next: first come, fair and batch. */
class QueueOrderTest {
  private static void check(String policy, String script) {
    try (Rig rig = new Rig(policy)) {
      rig.run(script);
    }
  }

  @Test
  void firstComeIgnoresWhoRunsWhat() {
    check(
        oneQueue("'maxConcurrent': 2"),
        """
        a1 a2 by ann -> running
        a3 by ann -> queued; b1 by bob -> queued; a4 by ann -> queued
        end a1 -> a3; end a2 -> b1; end b1 -> a4
        """);
  }

  @Test
  void inAReservationTheProjectThatRunsLeastGoesFirst() {
    check(
        """
        {'reservations': {'r': {'targetConcurrency': 5}},
         'projects': {'a': {'reservation': 'r'}, 'b': {'reservation': 'r'}}}""",
        """
        a1 a2 a3 a4 by a -> running; b1 by b -> running
        a5 by a -> queued; b2 by b -> queued
        end a1 -> b2; end b1 -> a5
        """);
  }

  @Test
  void weightsDivideTheSlots() {
    check(
        """
        {'queues': {'q': {'maxConcurrent': 4, 'order': 'fair'}}, 'rules': [{'queues': ['q']}],
         'projects': {'big': {'weight': 3}}}""",
        """
        x1 x2 x3 x4 by x -> running
        s1 s2 by small -> queued; b1 b2 b3 b4 by big -> queued
        end x1 -> s1; end x2 -> b1; end x3 -> b2; end x4 -> b3; end b1 -> b4
        """);
  }

  @Test
  void equalProjectsAndTheirPartitionsTakeTurns() {
    check(
        oneQueue("'maxConcurrent': 1, 'order': 'fair'"),
        """
        x1 by a/x -> running
        x2 x3 by a/x -> queued; y1 by a/y -> queued; b1 b2 by b -> queued
        end x1 -> b1; end b1 -> y1; end y1 -> b2; end b2 -> x2; end x2 -> x3
        """);
  }

  @Test
  void aBacklogInOnePartitionHoldsOneSlotAndDelaysNobody() {
    check(
        """
        {'queues': {'user': {'maxConcurrent': 1, 'partitioned': true}, 'all': {'maxConcurrent': 5}},
         'rules': [{'queues': ['user', 'all']}]}""",
        """
        a1 by app/a -> running; a2 a3 a4 a5 a6 by app/a -> queued
        b by app/b -> running; c by app/c -> running; d by app/d -> running; e by app/e -> running
        f by app/f -> queued
        end a1 -> f; end b -> a2; end c ->
        """);
  }

  @Test
  void interactiveGoesBeforeBatch() {
    check(
        oneQueue("'maxConcurrent': 1"),
        """
        i1 by a -> running; b1 by ~a -> queued; i2 by a -> queued
        end i1 -> i2; end i2 -> b1
        """);
  }

  @Test
  void batchThatHasWaitedAMinuteGoesFirstWhereNoneRuns() {
    check(
        oneQueue("'maxConcurrent': 3"),
        """
        i1 i2 i3 by a -> running; b1 b2 by ~a -> queued; i4 i5 i6 by a -> queued
        pass PT59S -> ; end i1 -> i4
        pass PT1S -> ; end i2 -> b1; end i3 -> i5; end b1 -> b2
        """);
  }

  @Test
  void batchNeverHoldsEverySlot() {
    check(
        oneQueue("'maxConcurrent': 3"),
        """
        b1 b2 by ~a -> running; b3 by ~a -> queued; c1 by ~c -> queued
        i1 by a -> running; end i1 -> ; pass PT1H -> ; end b1 -> b3
        """);
  }

  @Test
  void batchLeavesTheSlotsThatInteractiveWorkNeededLately() {
    check(
        oneQueue("'maxConcurrent': 5"),
        """
        i1 i2 i3 by a -> running; end i1 -> ; end i2 -> ; end i3 ->
        b1 b2 by ~a -> running; b3 b4 b5 by ~a -> queued
        pass PT2.9S -> ; pass PT0.6S -> ; pass PT3S -> b3 b4
        """);
  }

  @Test
  void aQuietQueueForgetsInteractiveWorkWithinSixSeconds() {
    check(
        oneQueue("'maxConcurrent': 5"),
        """
        i1 i2 i3 by a -> running; end i1 -> ; end i2 -> ; end i3 ->
        b1 by ~a -> running; pass PT5.5S -> ; b2 by ~a -> running
        pass PT0.6S -> ; b3 b4 by ~a -> running
        """);
  }

  @Test
  void batchSlotsAreSharedByWeight() {
    check(
        """
        {'queues': {'q': {'maxConcurrent': 8}}, 'rules': [{'queues': ['q']}],
         'projects': {'big': {'weight': 3}}}""",
        """
        s1 s2 s3 s4 s5 s6 s7 by ~small -> running; s8 s9 by ~small -> queued
        b1 b2 b3 b4 b5 b6 by ~big -> queued
        end s1 -> b1; end s2 -> b2; end s3 -> b3; end s4 -> b4; end s5 -> b5; end s6 -> s8
        """);
  }

  @Test
  void aProjectWhoseBatchWorkHasEndedLeavesItsShare() {
    check(
        oneQueue("'maxConcurrent': 6"),
        """
        c1 c2 by ~c -> running; a1 a2 a3 by ~a -> running; a4 a5 by ~a -> queued
        end c1 -> ; end c2 -> a4 a5
        """);
  }
}
