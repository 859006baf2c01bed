package io.sluice.internal.session;

import static io.sluice.internal.queue.Fixtures.oneQueue;
import static io.sluice.internal.session.Client.READ;
import static io.sluice.internal.session.Client.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.sluice.SluiceListener.Kind;
import io.sluice.internal.queue.Fixtures;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Refusal.Reason;
import io.sluice.internal.queue.Scheduler;
import io.sluice.internal.session.Client.Run;
import io.sluice.internal.session.ExecutionState.Phase;
import io.sluice.internal.session.Session.Outcome;
import io.sluice.internal.support.Nanos;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What is done to sessions from outside: sweeps, views, stops and reloads. */
class SweepTest {
  private static final long SECOND = Duration.ofSeconds(1).toNanos();

  private static String withIdleTimeout(String timeout) {
    return oneQueue("'maxConcurrent': 1")
        .replace("]}]", "]}], 'organization': {'idleTimeout': '" + timeout + "'}");
  }

  @Test
  void theSweeperIsWokenByTheFirstStatementAndRestsAfterTheLast() {
    try (World world = World.withLimit(2)) {
      Run first = world.client("ann").start(READ);
      world.client("bob").execute(READ);
      assertThat(world.wakeUps).hasValue(1);
      world.pass(Duration.ofMillis(130));
      world.pass(Duration.ofMillis(130));
      world.pass(Duration.ofMillis(30));
      assertThat(world.sessions.sweep()).isEqualTo(Scheduler.TICK - 30_000_000);
      first.end(Outcome.DONE);
      world.passSeconds(1);
      world.passSeconds(1);
      assertThat(world.sessions.sweep()).isEqualTo(Nanos.FOREVER);
    }
  }

  @Test
  void itIsWokenForARateWindowToo() {
    try (World world =
        new World(oneQueue("'maxConcurrent': 9, 'rate': {'limit': 1, 'period': '10ms'}"))) {
      world.client("ann").start(READ);
      world.client("bob").await(READ);
      assertThat(world.wakeUps).hasValue(2);
      assertThat(world.sessions.sweep()).isEqualTo(10_000_000);
    }
  }

  @Test
  void aReloadedIdleTimeoutAppliesAndIsCheckedOftenEnough() {
    try (World world = World.withLimit(1)) {
      world.client("ann").query();
      Run waiter = world.client("bob").await(READ);
      world.scheduler.apply(Fixtures.policy(withIdleTimeout("40ms")));
      assertThat(world.sessions.sweep()).isEqualTo(10_000_000);
      world.pass(Duration.ofMillis(40));
      assertThat(waiter.isExecuting()).isTrue();
    }
  }

  @Test
  void aResultThatWentOnCanLoseItsSlotAgainButNotWhileItIsRead() {
    try (World world = World.withLimit(1)) {
      Client client = world.client("ann");
      Run older = client.query();
      client.query();
      Run waiter = world.client("bob").await(READ);
      for (int i = 0; i < 3; i++) {
        older.fetch();
        world.passSeconds(9);
      }
      assertThat(waiter.isWaiting()).isTrue();
      world.passSeconds(1);
      waiter.end(Outcome.DONE);
      world.passSeconds(1);

      older.fetch();
      assertThat(world.overdrafts()).as("the slot was free").isZero();
      client.secondConnection().execute(READ);
      Run next = world.client("cy").await(READ);
      world.passSeconds(10);
      assertThat(next.isExecuting()).isTrue();
    }
  }

  @Test
  void theCensusTellsRunningFromIdleFromWaiting() {
    try (World world = World.withLimit(3)) {
      world.client("idle").manualCommit().execute(WRITE);
      Run fetching = world.client("fetching").query();
      Run hog = world.client("hog").start(READ);
      world.client("late").await(READ);
      world.passSeconds(2);
      hog.end(Outcome.DONE);
      world.client("first").await(READ);
      world.passSeconds(1);
      world.client("second").await(READ);
      fetching.fetch();

      assertThat(world.sessions.views().describe())
          .extracting(
              ExecutionState::phase,
              ExecutionState::position,
              ExecutionState::waitedNanos,
              ExecutionState::ranNanos)
          .containsExactly(
              tuple(Phase.IDLE, 0, 0L, 3 * SECOND),
              tuple(Phase.RUNNING, 0, 0L, 3 * SECOND),
              tuple(Phase.RUNNING, 0, 2 * SECOND, SECOND),
              tuple(Phase.WAITING, 1, SECOND, 0L),
              tuple(Phase.WAITING, 2, 0L, 0L));
    }
  }

  @Test
  void waitersAreListedInteractiveFirstThenByArrival() {
    try (World world = new World(oneQueue("'maxConcurrent': 1, 'order': 'fair'"))) {
      world.client("a").start(READ);
      List<Long> ids =
          Stream.of("~z", "z", "~a", "a", "z")
              .map(who -> world.client(who).await(READ).id())
              .toList();
      assertThat(world.sessions.views().describe())
          .filteredOn(state -> state.position() > 0)
          .map(ExecutionState::id)
          .containsExactly(ids.get(1), ids.get(3), ids.get(4), ids.get(0), ids.get(2));
    }
  }

  @Test
  void aCallIsFoundAndStoppedByItsIdAndListenersHearOfIt() {
    try (World world = World.withLimit(1)) {

      Run running = world.client("ann").start(READ);
      Run spared = world.client("bob").await(READ);
      Run waiting = world.client("cy").await(READ);
      Refusal stop = new Refusal(Reason.QUERY_CANCELLED, "by the test");
      for (Run run : List.of(waiting, running, running)) {
        world.locked(() -> world.sessions.stop(world.sessions.views().find(run.id()), stop));
      }
      assertThat((Throwable) waiting.refusal()).isSameAs(stop);
      assertThat((Throwable) running.stopped()).isSameAs(stop);
      assertThat(world.locked(() -> world.sessions.views().find(waiting.id()))).isNull();
      running.end(Outcome.FAILED);
      assertThat(spared.isExecuting()).isTrue();
      assertThat(world.heard)
          .containsExactly(Kind.QUEUED, Kind.QUEUED, Kind.REFUSED, Kind.STOPPED, Kind.STARTED);
    }
  }

  @Test
  void aDriverThatCannotCancelIsAskedOnce() {
    try (World world = World.withLimit(1)) {
      Run run = world.client("ann").start(READ);
      run.onInterrupt =
          () -> {
            throw new UnsupportedOperationException("thrown by the test");
          };
      run.session().cancel(run);
      world.pass(Duration.ofMillis(99));
      assertThat(world.interrupts).isEmpty();
      world.pass(Duration.ofMillis(1));
      world.pass(Duration.ofMillis(499));
      world.interrupts.remove().run();
      world.passSeconds(60);
      assertThat(world.interrupts).isEmpty();
    }
  }

  @Test
  void aWaiterWhoseQueueIsGoneIsRoutedAgainByItsSql() {
    try (World world = World.withLimit(1)) {
      world.client("hog").start(READ);
      Run write = world.client("ann").await(WRITE);
      Run read = world.client("bob").await(READ);
      String next = "{'rules': [{'statementType': 'UPDATE', 'deny': 'No'}, {'queues': []}]}";
      world.scheduler.apply(Fixtures.policy(next));
      assertThat(write.refusal().reason()).isEqualTo(Reason.QUERY_REJECTED);
      assertThat(read.isExecuting()).isTrue();
    }
  }

  @Test
  void aKeptAdmissionIsNeitherGivenBackNorTradedButCanBeTakenBack() {
    try (World world = World.withLimit(1)) {
      Client client = world.client("ann");
      Run borrowing = client.start(READ);
      client.session.keepAdmissionUntilClose();
      client.session.postpone(borrowing);
      Run waiter = world.client("bob").await(READ);
      for (int i = 0; i < 3; i++) {
        client.execute(READ);
        world.passSeconds(9);
      }
      assertThat(waiter.isWaiting()).isTrue();
      client.session.giveBack();
      assertThat(waiter.isExecuting()).isTrue();
      client.await(READ);
    }
  }

  @Test
  void cancellingAConnectionEndsTheWaitsOfAllItsThreads() {
    try (World world = World.withLimit(1)) {
      world.client("hog").start(READ);
      Client client = world.client("ann");
      List<Run> runs = List.of(client.await(READ), client.secondThread().await(READ));
      assertThat(client.session.cancelWaits("the test said so")).isTrue();
      assertThat(runs).map(run -> run.refusal().reason()).containsOnly(Reason.QUERY_CANCELLED);
      assertThat(client.session.cancelWaits("again")).isFalse();
    }
  }

  @Test
  void theFirstStatementOfAnAdmissionIsTimed() {
    try (World world = World.withLimit(1)) {
      Client client = world.client("ann").manualCommit();
      assertThat(List.of(WRITE, "SET x = 1", WRITE, "COMMIT", READ))
          .map(sql -> client.start(sql).end(Outcome.DONE).isSampled())
          .containsExactly(true, false, false, false, true);
    }
  }
}
