package io.sluice.internal.queue;

import static io.sluice.internal.queue.Fixtures.oneQueue;
import static io.sluice.internal.queue.Fixtures.policy;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How an instance feeds its dynamic limit, and follows it. */
class DynamicQueueTest {
  private static final String FAIR =
      oneQueue("'dynamic': true, 'order': 'fair', 'partitioned': true");
  private static final Duration STEP = Duration.ofMillis(1);
  private static final Duration TICK = Duration.ofNanos(Scheduler.TICK);

  private int next;

  /** Keeps 40 clients busy on a database that does most at 4 statements, and less beyond. */
  private void overload(Rig rig, int seconds) {
    List<String> running = new ArrayList<>();
    for (int client = 0; client < 40; client++) {
      submit(rig, running);
    }
    double done = 0;
    for (int step = 0; step < 1000 * seconds; step++) {
      running.addAll(rig.pass(STEP));
      int count = running.size();
      done += Math.min(count, 4) / 4.0 / Math.pow(Math.max(1, count / 4.0), 0.3);
      for (; done >= 1; done--) {
        running.addAll(rig.end(running.remove(0)));
        submit(rig, running);
      }
    }
  }

  private void submit(Rig rig, List<String> running) {
    String id = "s" + next++;
    if (rig.submit(id, "u/p#hot").equals("running")) {
      running.add(id);
    }
    running.addAll(rig.events());
  }

  private static void pass(Rig rig, int ticks) {
    IntStream.range(0, ticks).forEach(tick -> rig.pass(TICK));
  }

  @Test
  void withoutEvidenceItHoldsNobodyBack() {
    try (Rig rig = new Rig(FAIR)) {
      for (int i = 0; i < 3000; i++) {
        assertThat(rig.submit("s" + i, "u/p")).isEqualTo("running");
      }
    }
  }

  @Test
  void itFallsUnderOverloadAndHoldsBackOnlyTheCrowd() {
    try (Rig rig = new Rig(FAIR)) {
      overload(rig, 15);
      assertThat(rig.queue("q[p]").limit()).isBetween(3, 10);
      rig.run("more by u/p#hot -> queued; o1 o2 o3 o4 o5 o6 by u/p#other -> running");
    }
  }

  @Test
  void holdersThatAreBlockedAreNoLoad() {
    try (Rig rig = new Rig(FAIR)) {
      overload(rig, 15);
      pass(rig, 6);
      assertThat(rig.queue("q[p]").waiting()).isZero();
    }
  }

  @Test
  void theEvidenceExpiresAndThenTheInstanceDoes() {
    try (Rig rig = new Rig(FAIR)) {
      overload(rig, 15);
      List.copyOf(rig.admissions.keySet()).forEach(rig::end);
      pass(rig, 105);
      assertThat(rig.scheduler.instances()).map(QueueInstance::limit).containsExactly(32);
      pass(rig, 550);
      assertThat(rig.scheduler.instances()).isEmpty();
    }
  }

  @Test
  void aReloadMovesItsCeiling() {
    try (Rig rig = new Rig(oneQueue("'dynamic': true, 'maxConcurrent': 1"))) {
      assertThat(rig.queue("q").limit()).isEqualTo(1);
      rig.run("a by u -> running; b c by u -> queued");
      assertThat(rig.apply(policy(oneQueue("'dynamic': true, 'maxConcurrent': 2"))))
          .containsExactly("b");
    }
  }

  @Test
  void oneFlowNeverTakesTheLastConnectionOfALargePool() {
    try (Rig rig = new Rig(FAIR)) {
      rig.scheduler.setPoolSize(20);
      rig.run("warm by u/p#hot -> running; pass PT0.001S -> ; end warm ->");
      IntStream.range(0, 19).forEach(i -> rig.run("s" + i + " by u/p#hot -> running"));
      rig.run(
          "m1 m2 by u/p#hot -> queued; pass PT5S -> ; read by u/p#other -> running; late by u/p#third -> queued");
    }
  }

  @Test
  void butItGetsThatIfThePoolIsEnoughForEverybody() {
    try (Rig rig = new Rig(FAIR)) {
      rig.scheduler.setPoolSize(12);
      IntStream.range(0, 11).forEach(i -> rig.run("s" + i + " by u/p -> running"));
      rig.run("last by u/p -> queued; pass PT0.1S -> last");
    }
  }

  @Test
  void whileSlotsTurnOverBrisklyThePoolDoesTheQueueing() {
    try (Rig rig = new Rig(FAIR)) {
      rig.scheduler.setPoolSize(2);
      IntStream.range(0, 200)
          .forEach(i -> rig.run("s by u/p -> running; pass PT0.0001S -> ; end s ->"));
      rig.run("a b c by u/p -> running; pass PT0.1S -> ; d by u/p -> queued");
    }
  }

  @Test
  void atHighRatesOnlyASampleIsTimed() {
    try (Rig rig = new Rig(FAIR)) {
      int timed = 0;
      for (int i = 0; i < 1000; i++) {
        rig.submit("s", "u/p");
        timed += rig.admissions.get("s").account().wantsStatementTime() ? 1 : 0;
        rig.run("pass PT0.00001S -> ; end s ->");
      }
      assertThat(timed).isBetween(45, 55);
    }
  }
}
