package io.sluice.internal.queue;

import static io.sluice.internal.queue.Fixtures.oneQueue;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.queue.order.Share;
import io.sluice.internal.queue.stats.Counter;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Who may wait, and what is remembered of them afterwards. */
class PlacesTest {
  /** Submits until one is refused, and says how many were not. */
  private static long fill(Rig rig, String who, int most) {
    return IntStream.range(0, most)
        .takeWhile(i -> !rig.submit(who + i, who).equals("full"))
        .count();
  }

  @Test
  void aStatementReservesAPlaceInEveryQueueOrInNone() {
    try (Rig rig =
        new Rig(
            """
            {'queues': {'u.${USER}': {'maxConcurrent': 1, 'maxQueued': 5},
                        'all': {'maxConcurrent': 2, 'maxQueued': 1}},
             'rules': [{'queues': ['u.${USER}', 'all']}]}""")) {
      rig.run(
          """
          a1 by ann -> running; a2 a3 by ann -> queued
          b1 by bob -> full
          end a3 -> ; b2 by bob -> running
          """);
    }
  }

  @Test
  void noWaitingRoomRefusesAtTheLimit() {
    try (Rig rig = new Rig(oneQueue("'maxConcurrent': 2, 'maxQueued': 0"))) {
      rig.run("b1 by ~a -> running; b2 by ~a -> full; a1 by a -> running; a2 by a -> full");
    }
  }

  @Test
  void anUnsetWaitingRoomTakesAThousand() {
    try (Rig rig = new Rig(oneQueue("'maxConcurrent': 2"))) {
      assertThat(fill(rig, "ann", 2000)).isEqualTo(1002);
      assertThat(fill(rig, "bob", 1)).isZero();
    }
  }

  @Test
  void inAFairQueueItCountsForEachProject() {
    try (Rig rig = new Rig(oneQueue("'maxConcurrent': 2, 'order': 'fair'"))) {
      assertThat(fill(rig, "ann", 600)).isEqualTo(600);
      assertThat(fill(rig, "~ann", 600)).isEqualTo(402);
      assertThat(fill(rig, "bob", 2000)).isEqualTo(1000);
    }
  }

  @Test
  void laterInAChainItBoundsNothing() {
    try (Rig rig =
        new Rig(
            """
            {'queues': {'t': {'maxConcurrent': 1, 'partitioned': true}, 'all': {'maxConcurrent': 1}},
             'rules': [{'queues': ['t', 'all']}]}""")) {
      assertThat(fill(rig, "app/hog", 2000)).isEqualTo(1001);
      for (int i = 0; i < 1500; i++) {
        assertThat(rig.submit("t" + i, "app/" + i)).isEqualTo("queued");
      }
    }
  }

  @Test
  void aProjectHasAThousandInteractiveAndTwentyThousandBatchWaiters() {
    try (Rig rig =
        new Rig(
            """
            {'reservations': {'r': {'targetConcurrency': 1}},
             'projects': {'a': {'reservation': 'r'}, 'b': {'reservation': 'r', 'maxQueuedBatch': 3}}}""")) {
      assertThat(fill(rig, "a", 2000)).isEqualTo(1001);
      assertThat(fill(rig, "~a", 30_000)).isEqualTo(20_000);
      assertThat(fill(rig, "~b", 10)).isEqualTo(3);
      assertThat(fill(rig, "other", 2000)).as("on demand, where all run").isEqualTo(2000);
    }
  }

  @Test
  void instancesOfTwoTemplatesAreNeverTheSame() {
    try (Rig rig =
        new Rig(
            """
            {'queues': {'${USER}': {'maxConcurrent': 1, 'partitioned': true},
                        'global': {'maxConcurrent': 3}},
             'rules': [{'queues': ['${USER}', 'global']}]}""")) {
      rig.run("g by global -> running; x by a/bc -> running; y by ab/c -> running");
    }
  }

  @Test
  void aHundredThousandPartitionsAreForgottenButNotTheirTotals() {
    try (Rig rig =
        new Rig(
            """
            {'queues': {'t': {'maxConcurrent': 1, 'partitioned': true},
                        'all': {'maxConcurrent': 5, 'order': 'fair'}},
             'rules': [{'queues': ['t', 'all']}]}""")) {
      for (int i = 0; i < 100_000; i++) {
        rig.submit("s" + i, "app/" + i);
      }
      assertThat(rig.scheduler.instances()).hasSize(100_001);
      for (int i = 0; i < 99_999; i++) {
        rig.end("s" + i);
      }
      rig.pass(Duration.ofMillis(100));
      rig.pass(Duration.ofMillis(100));

      assertThat(rig.scheduler.instances()).hasSize(2);
      assertThat(rig.queue("t").total(Counter.ADMITTED)).isEqualTo(99_999);
      assertThat(rig.queue("t[99999]").total(Counter.ADMITTED)).isEqualTo(1);
      assertThat(rig.queue("all").total(Counter.QUEUED)).isEqualTo(99_995);
    }
  }

  @Test
  void aChainOutlivesTheInstanceThatItRemembers() {
    try (Rig rig = new Rig(oneQueue("'maxConcurrent': 1, 'partitioned': true"))) {
      Chain chain = rig.chain("app/t");
      assertThat(rig.scheduler.admit(rig.admission("first", "app/t"), chain, 0, Applicant.ORDINARY))
          .isEqualTo(Decision.RUN);
      rig.run("end first -> ; pass PT1S -> ; pass PT1S -> ; other by app/t -> running");
      assertThat(rig.scheduler.predict(chain, 0)).isInstanceOf(Decision.Wait.class);
    }
  }

  @Test
  void waitPercentilesCoverTheLastMinuteOrTwo() {
    try (Rig rig = new Rig(oneQueue("'maxConcurrent': 1"))) {
      rig.run("a by a -> running; b c by a -> queued; pass PT1S -> ; end a -> b");
      rig.run("pass PT9S -> ; end b -> c; pass PT61S ->");
      assertThat(rig.queue("q").waits().p50()).isBetween(1000.0, 1010.0);
      assertThat(rig.queue("q").waits().p99()).isBetween(10_000.0, 10_100.0);
      rig.run("pass PT60S ->");
      assertThat(rig.queue("q").waits().p99()).isZero();
    }
  }

  @Test
  void aShareLastsAsLongAsItsPlaces() {
    try (Rig rig = new Rig(oneQueue("'maxConcurrent': 2, 'order': 'fair'"))) {
      rig.run("a by ann/x -> running; pass PT1S -> ; pass PT1S ->");
      Share share = rig.admissions.get("a").links().get(0).share();
      rig.run("b by ann/x -> running");
      assertThat(rig.admissions.get("b").links().get(0).share()).isSameAs(share);
      rig.run("end a -> ; end b -> ; pass PT1S -> ; pass PT1S -> ; c by ann/x -> running");
      assertThat(rig.admissions.get("c").links().get(0).share()).isNotSameAs(share);
    }
  }
}
