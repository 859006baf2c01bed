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
  private static final Duration TICK = Duration.ofNanos(Scheduler.TICK);

  @Test
  void itCreepsUpWhileStatementsWaitAndNoneEnds() {
    try (Rig rig = new Rig(oneQueue("'dynamic': true"))) {
      IntStream.range(0, 34).forEach(i -> rig.submit("s" + i, "u"));
      List<String> started = new ArrayList<>();
      IntStream.range(0, 30).forEach(i -> started.addAll(rig.pass(TICK)));
      assertThat(started).containsExactly("s32", "s33");
    }
  }

  @Test
  void itFallsUnderOverloadAndIsRememberedForAMinute() {
    try (Rig rig = new Rig(oneQueue("'dynamic': true, 'partitioned': true"))) {
      IntStream.range(0, 100).forEach(i -> rig.submit("s" + i, "u/p"));
      int next = 100;
      for (int tick = 0; tick < 200; tick++) {
        // A database that does most at 4 statements, and less with each one beyond.
        int running = rig.queue("q[p]").running();
        long nanos = (long) (1e6 * Math.pow(Math.max(1, running / 4.0), 1.5));
        for (long ended = running * Scheduler.TICK / nanos; ended > 0; ended--) {
          var oldest = rig.admissions.entrySet().iterator().next();
          oldest.getValue().ended(1, oldest.getValue().wantsSample() ? nanos : -1);
          rig.end(oldest.getKey());
          rig.submit("s" + next++, "u/p");
        }
        rig.pass(TICK);
      }
      assertThat(rig.queue("q[p]").limit()).isBetween(3, 10);

      List.copyOf(rig.admissions.keySet()).forEach(rig::end);
      IntStream.range(0, 55).forEach(i -> rig.pass(Duration.ofSeconds(1)));
      assertThat(rig.scheduler.instances()).hasSize(1);
      IntStream.range(0, 10).forEach(i -> rig.pass(Duration.ofSeconds(1)));
      assertThat(rig.scheduler.instances()).isEmpty();
    }
  }

  @Test
  void atHighRatesOnlyASampleIsTimed() {
    try (Rig rig = new Rig(oneQueue("'dynamic': true"))) {
      rig.submit("s", "u");
      Admission admission = rig.admissions.get("s");
      long[] timed = new long[2];
      for (int tick = 0; tick < 2; tick++) {
        for (int i = 0; i < 50_000; i++) {
          timed[tick] += admission.wantsSample() ? 1 : 0;
          admission.ended(1, -1);
        }
        rig.pass(TICK);
      }
      assertThat(timed[0]).isEqualTo(50_000);
      assertThat(timed[1]).isBetween(450L, 550L);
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
}
