package io.sluice.internal.session;

import static io.sluice.internal.session.Client.READ;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.queue.Fixtures;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Refusal.Reason;
import io.sluice.internal.queue.stats.Counter;
import io.sluice.internal.session.Client.Run;
import io.sluice.internal.session.Session.Outcome;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ways in which a wait or a running call is ended, and what its caller is told. */
class StoppingTest {
  private static final String TIMED =
      """
      {'queues': {'q': {'maxConcurrent': 1, 'maxQueued': 2}},
       'rules': [{'queues': ['q'], 'queueTimeout': '30s', 'maxRunTime': '1m'}]}""";

  @ParameterizedTest
  @CsvSource({
    "cancel, Statement.cancel",
    "statement, statement was closed",
    "connection, connection was closed",
    "interrupt, interrupted"
  })
  void aWaitEndsAtOnce(String way, String cause) {
    try (World world = World.withLimit(1)) {
      Run hog = world.client("hog").start(READ);
      Client client = world.client("ann");
      Run run = client.await(READ);
      switch (way) {
        case "cancel" -> assertThat(client.session.cancel(run)).isTrue();
        case "statement" -> run.close();
        case "connection" -> client.session.close();
        default -> client.worker.thread.interrupt();
      }
      assertThat((Throwable) run.refusal())
          .hasMessageStartingWith("QUERY_CANCELLED: ")
          .hasMessageContaining(cause);
      hog.end(Outcome.DONE);
      assertThat(world.running()).isZero();
      assertThat(world.queue("q").total(Counter.CANCELLED)).isEqualTo(1);
    }
  }

  @Test
  void aCancelJustBeforeItsArrivalIsNotLost() {
    try (World world = World.withLimit(1)) {
      Run run = world.client("ann").prepare(READ);
      assertThat(run.session().cancel(run)).isFalse();
      assertThat(run.submit().refusal().reason()).isEqualTo(Reason.QUERY_CANCELLED);
    }
  }

  @Test
  void aCancelThatTheDriverMissedIsRepeatedUntilTheCallEnds() {
    try (World world = World.withLimit(1)) {
      Run run = world.client("ann").start(READ);
      run.session().cancel(run);
      world.passSeconds(1);
      world.interrupts.remove().run();
      world.passSeconds(1);
      run.end(Outcome.RESULT);
      world.interrupts.remove().run();
      assertThat(run.interrupted).hasValue(1);
      assertThat((Throwable) run.fetch()).as("the result of a call that outran it").isNull();
    }
  }

  @Test
  void refusalsSayWhoHoldsTheQueueAndWhatToChange() {
    try (World world = new World(TIMED)) {
      world.client("hog").start(READ);
      Run first = world.client("ann").await(READ);
      world.passSeconds(2);
      Run second = world.client("bob").await(READ);
      assertThat(second.session().warning(second))
          .startsWith("WAITING: statement 3 has waited 0 ms, and is at position 2 in line");
      assertThat((Throwable) world.client("cy").submit(READ).refusal())
          .hasMessage(
              "QUERY_QUEUE_FULL: no place is left in queue \"q\" (1 of 1 running, 2 waiting). Slots"
                  + " held: 1 by user \"hog\". Try later, or raise the queue's maxQueued or"
                  + " maxConcurrent.");
      world.passSeconds(28);
      assertThat((Throwable) first.refusal())
          .hasMessageStartingWith("QUEUE_TIMEOUT: waited 30.0 s for queue \"q\"")
          .hasMessageContaining("queueTimeout");
      assertThat(second.isWaiting()).isTrue();
      assertThat(world.queue("q").total(Counter.TIMED_OUT)).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @CsvSource({"ann, PT6H", "~ann, PT24H", "fin, PT10M", "~fin, PT24H"})
  void aProjectsTimeoutDependsOnThePriority(String who, Duration timeout) {
    String policy =
        """
        {'queues': {'q': {'maxConcurrent': 1}}, 'rules': [{'queues': ['q']}],
         'projects': {'fin': {'interactiveQueueTimeout': '10m'}}}""";
    try (World world = new World(policy)) {
      world.client("hog").start(READ);
      Run run = world.client(who).await(READ);
      world.pass(timeout.minusMillis(1));
      assertThat(run.isWaiting()).isTrue();
      world.pass(Duration.ofMillis(1));
      assertThat(run.refusal().reason()).isEqualTo(Reason.QUEUE_TIMEOUT);
    }
  }

  @Test
  void theCallersTimeoutCoversWaitingAndRunningTogether() {
    try (World world = World.withLimit(1)) {
      Run hog = world.client("hog").start(READ);
      Client patient = world.client("ann");
      Client hasty = world.client("bob");
      patient.timeout = Duration.ofSeconds(5).toNanos();
      hasty.timeout = Duration.ofSeconds(3).toNanos();
      Run run = patient.await(READ);
      Run timedOut = hasty.await(READ);
      world.passSeconds(3);
      assertThat(timedOut.refusal().reason()).isEqualTo(Reason.QUEUE_TIMEOUT);
      hog.end(Outcome.DONE);
      world.passSeconds(1);
      assertThat(world.interrupts).isEmpty();
      world.passSeconds(1);
      world.interrupts.remove().run();
      assertThat(run.interrupted).hasValue(1);
      assertThat((Throwable) run.stopped())
          .hasMessageStartingWith("RUN_TIMEOUT: the query timeout of 5.0 s")
          .hasMessageContaining("waited 3.0 s");
    }
  }

  @Test
  void maxRunTimeCountsOnlyTheTimeInsideTheDriver() throws Refusal {
    try (World world = new World(TIMED)) {
      Run result = world.client("ann").start(READ);
      world.passSeconds(30);
      result.end(Outcome.RESULT);
      world.passSeconds(3600);
      result.beginFetch();
      world.passSeconds(29);
      result.endFetch();
      world.passSeconds(3600);
      assertThat((Throwable) result.fetch()).isNull();
      result.beginFetch();
      world.ticker.advance(Duration.ofSeconds(1));
      result.endFetch();
      world.passSeconds(1);
      assertThat((Throwable) result.fetch()).hasMessageContainingAll("RUN_TIMEOUT", "maxRunTime");
      result.close();
      assertThat((Throwable) result.fetch()).as("not a quiet end of the rows").isNotNull();
      assertThat(world.interrupts).as("nothing was in the database to cancel").isEmpty();
    }
  }

  @Test
  void anOuterResultHasItsOwnRunTimeWhileInnerQueriesRun() throws Refusal {
    try (World world = new World(TIMED)) {
      Client client = world.client("ann").manualCommit().execute(Client.WRITE);
      Run outer = client.query();
      for (int row = 0; row < 3; row++) {
        outer.beginFetch();
        world.ticker.advance(Duration.ofSeconds(20));
        outer.endFetch();
        Run inner = client.start(READ);
        world.passSeconds(50);
        assertThat((Throwable) inner.stopped()).isNull();
        assertThat(outer.stopped() != null).isEqualTo(row == 2);
        inner.end(Outcome.DONE);
      }
      assertThat((Throwable) outer.fetch()).hasMessageStartingWith("RUN_TIMEOUT");
    }
  }

  @Test
  void aCancelsThreadIsStartedAfterTheLockIsFree() {
    try (World world = World.withLimit(1)) {
      Run run = world.client("ann").start(READ);
      world.locked(
          () -> {
            world.sessions.stop(run, new Refusal(Reason.QUERY_CANCELLED, "by the test"));
            assertThat(world.interrupts).isEmpty();
          });
      assertThat(world.interrupts).hasSize(1);
    }
  }

  @Test
  void aWakeUpIsNotLostIfTheRealDriverParksMeanwhile() {
    try (World world = World.withLimit(1)) {
      Run hog = world.client("hog").start(READ);
      Client client = world.client("ann");
      Run first = client.await(READ);
      Run second = client.secondThread().prepare(READ);
      second.onWaiting =
          () -> {
            hog.end(Outcome.DONE);
            // This uses up the permit that the grant has left for this thread.
            LockSupport.unpark(Thread.currentThread());
            LockSupport.park();
          };
      second.begin();
      second.end(Outcome.DONE);
      first.end(Outcome.DONE);
      assertThat(world.running()).isZero();
    }
  }

  /** With no rows, what fetches is {@code getMoreResults}. */
  @ParameterizedTest
  @CsvSource({"DELETE FROM t RETURNING id, RESULT", "DELETE FROM t, DONE"})
  void aWriteThatOutranItsStopIsNotReportedAsFailed(String sql, Outcome outcome) {
    try (World world = new World(TIMED)) {
      Run run = world.client("ann").start(sql);
      world.passSeconds(60);
      run.end(outcome);
      world.passSeconds(1);
      assertThat((Throwable) run.fetch()).isNull();
    }
  }

  @Test
  void theNextStatementWaitsForAStopThatIsOnItsWay() throws InterruptedException {
    try (World world = new World(TIMED);
        Worker interrupter = new Worker()) {
      Client client = world.client("ann");
      Run run = client.start(READ);
      Semaphore delivered = new Semaphore(0);
      CountDownLatch sent = new CountDownLatch(1);
      run.onInterrupt =
          () -> {
            sent.countDown();
            delivered.acquireUninterruptibly();
          };
      world.passSeconds(60);
      var interrupt = interrupter.submit(Executors.callable(world.interrupts.remove()));
      sent.await();

      Client second = client.secondThread();
      Run next = second.prepare("COMMIT");
      next.begin();
      Worker.until(() -> LockSupport.getBlocker(second.worker.thread) instanceof Condition);
      assertThat(next.isExecuting()).isFalse();
      delivered.release();
      Worker.get(interrupt);
      assertThat((Throwable) next.refusal()).isNull();
    }
  }

  @Test
  void aDryRunCountsWhatItWouldHaveDone() {
    String policy =
        """
        {'queues': {'q': {'maxConcurrent': 1, 'maxQueued': 2}}, 'organization': {'enforce': false},
         'rules': [{'user': 'bad', 'deny': 'No'}, {'queues': ['q'], 'maxRunTime': '1s'}]}""";
    try (World world = new World(policy)) {
      Stream.of("a", "b", "c", "d", "bad").forEach(who -> world.client(who).start(READ));
      world.passSeconds(5);
      assertThat(world.interrupts).isEmpty();
      assertThat(world.queue("q").totals().asMap())
          .containsOnly(
              Map.entry(Counter.ADMITTED, 4L),
              Map.entry(Counter.WOULD_WAIT, 2L),
              Map.entry(Counter.WOULD_REFUSE, 1L));
      assertThat(world.sessions.wouldReject()).isEqualTo(1);
    }
  }

  @Test
  void aDryRunHasNoOverdrafts() {
    String policy =
        """
        {'queues': {'q': {'maxConcurrent': 1}}, 'organization': {'enforce': false},
         'rules': [{'statementType': 'UPDATE', 'queues': []}, {'queues': ['q']}]}""";
    try (World world = new World(policy)) {
      world.client("hog").start(READ);
      world.client("ann").manualCommit().execute(Client.WRITE).start(READ);
      assertThat(world.overdrafts()).isZero();
    }
  }

  @Test
  void aWaiterThatIsRoutedAgainRunsUnderItsNewRule() {
    String policy =
        """
        {'queues': {'new': {'maxConcurrent': 1}},
         'rules': [{'queues': ['new'], 'maxRunTime': '1s'}]}""";
    try (World world = World.withLimit(1)) {
      world.client("hog").start(READ);
      Run run = world.client("ann").await(READ);
      world.scheduler.apply(Fixtures.policy(policy));
      world.passSeconds(1);
      assertThat((Throwable) run.stopped()).hasMessageStartingWith("RUN_TIMEOUT");
    }
  }

  @Test
  void aStatementRoutedJustBeforeAReloadGoesByTheNewPolicy() {
    try (World world = World.withLimit(1)) {
      Run run = world.client("ann").prepare(READ);
      world.scheduler.apply(Fixtures.policy("{'rules': [{'deny': 'Closed'}]}"));
      assertThat((Throwable) run.submit().refusal()).hasMessageContaining("Closed");
    }
  }
}
