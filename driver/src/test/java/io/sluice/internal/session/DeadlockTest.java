package io.sluice.internal.session;

import static io.sluice.internal.queue.Fixtures.oneQueue;
import static io.sluice.internal.session.Client.READ;
import static io.sluice.internal.session.Client.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.policy.InvalidChangeException;
import io.sluice.internal.policy.Overrides;
import io.sluice.internal.policy.Policy;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Refusal.Reason;
import io.sluice.internal.queue.stats.Counter;
import io.sluice.internal.session.Client.Run;
import io.sluice.internal.session.Session.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The three ways in which Sluice keeps a queue from deadlocking. */
class DeadlockTest {
  @Test
  void anIdleResultLosesItsSlotToAWaiterAndGoesOnByOverdraft() {
    try (World world = World.withLimit(1)) {
      Run result = world.client("ann").query();
      Run waiter = world.client("bob").await(READ);
      world.passSeconds(9);
      result.fetch();
      world.passSeconds(9);
      assertThat(waiter.isWaiting()).isTrue();
      world.passSeconds(1);
      assertThat(waiter.isExecuting()).isTrue();

      result.fetch();
      assertThat(world.running()).isEqualTo(2);
      assertThat(world.overdrafts()).isEqualTo(1);
      result.close();
      assertThat(world.running()).isEqualTo(1);
    }
  }

  @Test
  void anIdleAdmissionStaysUntilSomeoneComesForIt() {
    try (World world = new World(oneQueue("'maxConcurrent': 2, 'maxQueued': 0"))) {
      Client writer = world.client("ann").manualCommit().execute(WRITE);
      world.passSeconds(3600);
      world.client("bob").start(READ);
      assertThat(world.running()).isEqualTo(2);
      world.client("cy").start(READ);
      assertThat(world.overdrafts()).isZero();
      writer.execute(WRITE);
      assertThat(world.overdrafts()).isEqualTo(1);
    }
  }

  @Test
  void aForgottenResultDoesNotKeepTheSlotsOfLaterStatements() {
    try (World world = World.withLimit(1)) {
      Client client = world.client("ann");
      Run forgotten = client.query();
      world.passSeconds(10);
      world.client("bob").execute(READ);
      client.execute(READ);
      assertThat(world.running()).isZero();
      Run later = client.query();
      forgotten.close();
      assertThat(world.running()).isEqualTo(1);
      later.close();
      assertThat(world.running()).isZero();
    }
  }

  @Test
  void aStatementThatReplacesAnUnreadResultIsRescuedToo() {
    try (World world = World.withLimit(1)) {
      world.client("blocked by that result").start(WRITE);
      Run run = world.client("ann").prepare(READ);
      run.markReplacesOpenResult();
      run.submit();
      world.passSeconds(10);
      assertThat(run.isExecuting()).isTrue();
    }
  }

  @ParameterizedTest
  @CsvSource({"1, true", "2, false"})
  void soIsOneThatMayBeInAnOuterTransaction(int commits, boolean rescued) {
    try (World world = World.withLimit(1)) {
      Client client = world.client("ann").execute("BEGIN").execute(WRITE).execute("BEGIN");
      for (int i = 0; i < commits; i++) {
        client.execute("COMMIT");
      }
      world.client("blocked by ann's lock").start(WRITE);
      Run run = client.await(READ);
      world.passSeconds(10);
      assertThat(run.isExecuting()).isEqualTo(rescued);
    }
  }

  @Test
  void aLongCallOrFetchIsNotIdle() throws Refusal {
    try (World world = World.withLimit(2)) {
      world.client("ann").start(READ);
      world.client("bob").query().beginFetch();
      Run waiter = world.client("cy").await(READ);
      world.passSeconds(3600);
      assertThat(waiter.isWaiting()).isTrue();
    }
  }

  @Test
  void keepAliveProbesDoNotKeepASlot() {
    try (World world = World.withLimit(1)) {
      Client editor = world.client("ann").manualCommit().execute(READ);
      Run waiter = world.client("bob").await(READ);
      world.passSeconds(6);
      editor.execute("SELECT 1");
      world.passSeconds(4);
      assertThat(waiter.isExecuting()).isTrue();
    }
  }

  @Test
  void readersOverdrawAStalledQueueOneAtATimeOldestFirst() {
    try (World world = World.withLimit(1)) {
      List<Client> readers = Stream.of("a", "b", "c").map(world::client).toList();
      for (Client reader : readers) {
        reader.manualCommit().execute(READ);
        world.passSeconds(10);
      }
      world.client("ddl").start("ALTER TABLE t ADD c int");
      Run plain = world.client("plain").await(READ);
      Run youngest = readers.get(2).await(READ);
      Run middle = readers.get(1).await(READ);
      Run oldest = readers.get(0).await(READ);
      List<Run> runs = List.of(oldest, middle, youngest, plain);

      world.passSeconds(9);
      assertThat(runs).map(Run::isExecuting).containsExactly(false, false, false, false);
      world.passSeconds(1);
      assertThat(runs).map(Run::isExecuting).containsExactly(true, false, false, false);
      oldest.end(Outcome.DONE);
      readers.get(0).execute("COMMIT");
      world.passSeconds(9);
      assertThat(runs).map(Run::isExecuting).containsExactly(false, true, false, false);
      world.passSeconds(1);
      assertThat(runs).map(Run::isExecuting).containsExactly(false, true, true, false);
      assertThat(world.overdrafts()).isEqualTo(3);
    }
  }

  @Test
  void aWaitInsideATransactionHasItsOwnTimeout() {
    try (World world =
        new World(oneQueue("'maxConcurrent': 1, 'rate': {'limit': 1, 'period': '1h'}"))) {
      Client client = world.client("ann");
      client.query();
      world.passSeconds(10);
      Run run = client.await(READ);
      world.passSeconds(299);
      assertThat(run.isWaiting()).isTrue();
      world.passSeconds(1);
      assertThat((Throwable) run.refusal())
          .hasMessageStartingWith("QUEUE_TIMEOUT: ")
          .hasMessageContainingAll("transactionQueueTimeout", "at its rate limit");
    }
  }

  @Test
  void aThreadWhoseWriterLostItsSlotIsRescuedOnItsOtherConnection() {
    try (World world = World.withLimit(1)) {
      Client outer = world.client("ann").manualCommit().execute(WRITE);
      world.passSeconds(10);
      world.client("blocked by ann's lock").start(WRITE);
      Run inner = outer.secondConnection().await(READ);
      world.passSeconds(10);
      assertThat(inner.isExecuting()).isTrue();
    }
  }

  @Test
  void aThreadOverdrawsRatherThanWaitForItselfUpToThreeTimes() {
    try (World world = new World(oneQueue("'maxConcurrent': 1, 'maxQueued': 1"))) {
      Client client = world.client("ann");
      client.query();
      Run filler = world.client("fills the waiting room").await(READ);
      for (int i = 0; i < 3; i++) {
        Run nested = client.secondConnection().query();
        assertThat(nested.session().warning(nested)).startsWith("OVERDRAFT: ").contains("\"q\"");
        nested.clearWarning();
        assertThat(nested.session().warning(nested)).isNull();
      }
      assertThat(client.secondConnection().submit(READ).refusal().reason())
          .isEqualTo(Reason.QUERY_QUEUE_FULL);
      assertThat(filler.isWaiting()).isTrue();
      assertThat(world.overdrafts()).isEqualTo(3);
    }
  }

  @ParameterizedTest
  @CsvSource({"0, 1h, QUERY_QUEUE_FULL", "5, -1, ADMISSION_DENIED"})
  void butNotWhereThePolicyAllowsNoWaiting(int maxQueued, String timeout, Reason reason) {
    String policy =
        "{'queues': {'q': {'maxConcurrent': 1, 'maxQueued': %d}}, 'rules': [{'queues': ['q'], 'queueTimeout': '%s'}]}";
    try (World world = new World(policy.formatted(maxQueued, timeout))) {
      Client client = world.client("ann");
      client.query();
      assertThat(client.secondConnection().submit(READ).refusal().reason()).isEqualTo(reason);
      assertThat(world.queue("q").total(Counter.REFUSED)).isEqualTo(1);
    }
  }

  @Test
  void norWhereItsOwnQueueHasAFreeSlotAndOnlyTheRateHoldsItBack() {
    try (World world =
        new World(oneQueue("'maxConcurrent': 2, 'rate': {'limit': 1, 'period': '5s'}"))) {
      Client client = world.client("ann");
      client.query();
      Run nested = client.secondConnection().await(READ);
      world.passSeconds(4);
      assertThat(nested.isWaiting()).isTrue();
      world.passSeconds(1);
      assertThat(nested.isExecuting()).isTrue();
      assertThat(world.overdrafts()).isZero();
    }
  }

  /** Each user's name lists the queues of its chain. */
  private static final String TWO_QUEUES =
      """
      {'queues': {'a': {'maxConcurrent': 1}, 'b': {'maxConcurrent': 1}},
       'rules': [{'user': 'a', 'queues': ['a']}, {'user': 'b', 'queues': ['b']}, {'queues': ['a', 'b']}]}""";

  private static Client secondConnectionAs(Client client, String who) {
    Client second = client.secondConnection();
    second.who = who;
    return second;
  }

  @Test
  void aSlotInOneQueueOverdrawsNoOtherThatIsFullOrPaused() throws InvalidChangeException {
    try (World world = new World(TWO_QUEUES)) {
      Run other = world.client("b").start(READ);
      Client client = world.client("a");
      client.query();
      Run nested = secondConnectionAs(client, "b").await(READ);
      Policy policy = world.scheduler.policy();
      world.scheduler.apply(policy.with(Overrides.NONE.pause(policy, "b")));
      other.end(Outcome.DONE);
      world.passSeconds(60);
      assertThat(nested.isWaiting()).isTrue();
      assertThat(world.queue("b").total(Counter.OVERDRAFTS)).isZero();
    }
  }

  @Test
  void inOneChainItOverdrawsItsOwnQueueAndWaitsAtTheOthers() {
    try (World world = new World(TWO_QUEUES)) {
      Run other = world.client("b").start(READ);
      Client client = world.client("a");
      client.query();
      Run nested = secondConnectionAs(client, "ab").await(READ);
      other.end(Outcome.DONE);
      assertThat(nested.isExecuting()).isTrue();
      assertThat(world.queue("a").total(Counter.OVERDRAFTS)).isEqualTo(1);
      assertThat(world.queue("b").total(Counter.OVERDRAFTS)).isZero();
    }
  }

  @Test
  void itOverdrawsAQueueWhoseHolderWaitsForItsSlot() {
    try (World world = new World(TWO_QUEUES)) {
      Client client = world.client("b");
      client.query();
      world.client("ab").await(READ);
      secondConnectionAs(client, "a").start(READ);
    }
  }

  @Test
  void alsoIfThatHolderOnlyLaterBeginsToWait() {
    try (World world = new World(TWO_QUEUES)) {
      Client client = world.client("b");
      client.query();
      Run first = world.client("a").start(READ);
      world.client("ab").await(READ);
      Run nested = secondConnectionAs(client, "a").await(READ);
      first.end(Outcome.DONE);
      world.pass(Duration.ofMillis(100));
      assertThat(nested.isExecuting()).isTrue();
    }
  }

  @Test
  void twoThreadsThatEachWantTheOthersQueueDoNotDeadlock() {
    try (World world = new World(TWO_QUEUES)) {
      Client one = world.client("a");
      Client two = world.client("b");
      one.query();
      two.query();
      secondConnectionAs(one, "b").await(READ);
      secondConnectionAs(two, "a").start(READ);
    }
  }

  @Test
  void theHolderIsTheThreadThatFetchedLast() {
    try (World world = World.withLimit(1)) {
      Client opener = world.client("ann");
      Client reader = world.client("ann");
      opener.query().fetchBy(reader.worker);
      reader.execute(READ);
      opener.secondConnection().await(READ);
    }
  }

  @Test
  void anUnlimitedStatementIsNoHold() {
    String policy =
        "{'queues': {'q': {'maxConcurrent': 1}}, 'rules': [{'user': 'free', 'queues': []}, {'queues': ['q']}]}";
    try (World world = new World(policy)) {
      world.client("hog").start(READ);
      Client free = world.client("free");
      free.query();
      Client limited = free.secondConnection();
      limited.who = "ann";
      limited.await(READ);
    }
  }

  @Test
  void tasksShareTheirLendersOverdraftsAndHandThemOn() {
    try (World world = World.withLimit(1)) {
      Client parent = world.client("ann");
      Run result = parent.query();
      List<Run> tasks = Stream.generate(() -> parent.task().submit(READ)).limit(6).toList();
      assertThat(tasks)
          .map(Run::isExecuting)
          .containsExactly(true, true, true, false, false, false);
      tasks.get(3).close();
      tasks.get(0).end(Outcome.DONE);
      assertThat(tasks)
          .map(Run::isExecuting)
          .containsExactly(false, true, true, false, true, false);
      result.close();
      tasks.get(4).end(Outcome.DONE);
      assertThat(tasks.get(5).isWaiting()).as("with nothing left to borrow").isTrue();
    }
  }

  @Test
  void tasksOfAThreadThatHoldsNothingWaitForEachOther() {
    try (World world = World.withLimit(1)) {
      Client parent = world.client("ann").execute(READ);
      parent.task().start(READ);
      parent.task().await(READ);
    }
  }

  @Test
  void anOverdraftThatHasEndedCanBeTakenAgain() {
    try (World world = World.withLimit(1)) {
      Client client = world.client("ann");
      client.query();
      Client inner = client.secondConnection();
      for (int i = 0; i < 10; i++) {
        inner.execute(READ);
      }
      assertThat(world.overdrafts()).isEqualTo(10);
    }
  }

  @ParameterizedTest
  @CsvSource({"true", "false"})
  void aTaskIsRescuedIfItsLenderMayHoldLocks(boolean inTransaction) {
    try (World world = World.withLimit(1)) {
      Client parent = world.client("ann").manualCommit().execute(WRITE);
      world.passSeconds(10);
      world.client("blocked by ann's lock").start(WRITE);
      if (!inTransaction) {
        parent.execute("COMMIT");
      }
      Run task = parent.task().await(READ);
      world.passSeconds(10);
      assertThat(task.isExecuting()).isEqualTo(inTransaction);
    }
  }
}
