package io.sluice.internal.queue;

import static io.sluice.internal.queue.Fixtures.oneQueue;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.queue.stats.Counter;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class RateTest {
  private static final String TWO_IN_TEN = "'rate': {'limit': 2, 'period': '10s'}";

  @Test
  void theWindowSlides() {
    try (Rig rig = new Rig(oneQueue("'maxConcurrent': 9, " + TWO_IN_TEN))) {
      rig.run(
          """
          a by u -> running; end a -> ; pass PT4S -> ; b by u -> running; c d e by u -> queued
          pass PT5.999S -> ; pass PT0.001S -> c; pass PT3.999S -> ; pass PT0.001S -> d
          pass PT6S -> e
          """);
    }
  }

  @Test
  void theSweepIsDueWhenTheWindowOpens() {
    try (Rig rig = new Rig(oneQueue("'maxConcurrent': 9, " + TWO_IN_TEN))) {
      rig.run("a b by u -> running; c by u -> queued; pass PT1S -> ; pass PT1S ->");
      assertThat(rig.scheduler.sweep()).isEqualTo(Duration.ofSeconds(8).toNanos());
    }
  }

  @Test
  void aNewcomerDoesNotOvertakeAWaiterWhoseTimeHasCome() {
    try (Rig rig = new Rig(oneQueue("'maxConcurrent': 9, 'rate': {'limit': 1, 'period': '1s'}"))) {
      rig.run("a by u -> running; b by u -> queued");
      rig.ticker.advance(Duration.ofSeconds(1));
      assertThat(rig.submit("c", "u")).isEqualTo("queued");
      assertThat(rig.events()).containsExactly("b");
    }
  }

  @Test
  void anUnusedPartitionRemembersItsWindow() {
    try (Rig rig = new Rig(oneQueue("'maxConcurrent': 9, 'partitioned': true, " + TWO_IN_TEN))) {
      rig.run(
          """
          a b by u/x -> running; end a -> ; end b -> ; pass PT1S -> ; pass PT1S -> ; pass PT1S ->
          y by u/y -> running
          """);
      assertThat(rig.queue("q[x]").running()).isZero();
      rig.run("c by u/x -> queued; pass PT7S -> c");
    }
  }

  @Test
  void statementsHeldUpLaterInTheirChainDoNotStartOverTheRate() {
    try (Rig rig =
        new Rig(
            "{'queues': {'r': {'maxConcurrent': 9, "
                + TWO_IN_TEN
                + "}, 'all': {'maxConcurrent': 1}},"
                + " 'rules': [{'user': 'hog', 'queues': ['all']}, {'queues': ['r', 'all']}]}")) {
      rig.run(
          """
          h by hog -> running; a b c d by u -> queued; pass PT1H ->
          end b -> ; end h -> a; end a -> c; end c -> ; pass PT9S -> ; pass PT1S -> d
          """);
    }
  }

  @Test
  void aLargeWindowKeepsItsOrderAsItGrows() {
    try (Rig rig = new Rig(oneQueue("'maxConcurrent': 99, 'rate': {'limit': 5, 'period': '5s'}"))) {
      rig.run(
          """
          a by u -> running; pass PT3S -> ; b by u -> running; pass PT2S -> ; c by u -> running
          pass PT1S -> ; d e f by u -> running; g h i by u -> queued
          pass PT1S -> ; pass PT1S -> g; pass PT1S -> ; pass PT1S -> h; pass PT1S -> i
          """);
    }
  }

  @Test
  void aWindowFullOfStatementsThatHaveNotStartedOpensAfterTheyDo() {
    try (Rig rig =
        new Rig(
            """
            {'queues': {'r': {'maxConcurrent': 9, 'rate': {'limit': 1, 'period': '10s'}},
                        'all': {'maxConcurrent': 1}},
             'rules': [{'user': 'hog', 'queues': ['all']}, {'user': 'r', 'queues': ['r']},
                       {'queues': ['r', 'all']}]}""")) {
      rig.run(
          "h by hog -> running; a by u -> queued; b by r -> queued; end h -> a; pass PT10S -> b");
    }
  }

  @Test
  void aSlotAddedToAHeldAdmissionCounts() {
    try (Rig rig = new Rig(oneQueue("'maxConcurrent': 9, 'partitioned': true, " + TWO_IN_TEN))) {
      rig.run("pinned by u/x -> running; a by u/y -> running");
      rig.scheduler.extend(rig.admissions.get("pinned"), rig.chain("u/y"));
      assertThat(rig.queue("q[y]").total(Counter.ADMITTED)).isEqualTo(2);
      assertThat(rig.queue("q[y]").total(Counter.OVERDRAFTS)).isZero();
      rig.run("b c by u/y -> queued; pass PT10S -> b c");
    }
  }
}
