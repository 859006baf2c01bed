package io.sluice.internal.session;

import static io.sluice.internal.session.Client.READ;
import static io.sluice.internal.session.Client.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.flow.Deadline;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Refusal.Reason;
import io.sluice.internal.session.Client.Run;
import io.sluice.internal.session.Session.Outcome;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Who is refused ahead of a deadline, and who is not. The queue has one slot. */
class DeadlineTest {
  private static final Duration STATEMENT = Duration.ofMillis(500);

  private final World world = World.withLimit(1);

  @AfterEach
  void nothingIsLeft() {
    world.close();
  }

  private Client clientWithTimeout(long millis) {
    Client client = world.client("ann");
    client.deadline = Deadline.after(Duration.ofMillis(millis), world.ticker.nanos(), null);
    return client;
  }

  private void teachThatReadsTakeHalfASecond() {
    Run run = world.client("ann").start(READ);
    world.pass(STATEMENT);
    run.end(Outcome.DONE, STATEMENT.toNanos());
  }

  @Test
  void aStatementThatCannotFinishAfterWaitingIsRefusedAtOnce() {
    teachThatReadsTakeHalfASecond();
    world.client("hog").start(WRITE);
    Refusal refusal = clientWithTimeout(400).submit(READ).refusal();
    assertThat(refusal.reason()).isEqualTo(Reason.QUEUE_TIMEOUT);
    assertThat(refusal.getMessage()).contains("can't finish before its deadline");
  }

  @Test
  void theWaitersAheadInItsFlowCount() {
    teachThatReadsTakeHalfASecond();
    world.client("hog").start(WRITE);
    clientWithTimeout(1500).await(READ);
    clientWithTimeout(1500).await(READ);
    assertThat(clientWithTimeout(1500).submit(READ).refusal().reason())
        .isEqualTo(Reason.QUEUE_TIMEOUT);
  }

  @Test
  void itRunsWhereThereIsRoomAndIsStoppedAtItsDeadline() {
    teachThatReadsTakeHalfASecond();
    Run run = clientWithTimeout(400).start(READ);
    world.pass(Duration.ofMillis(399));
    assertThat((Object) run.stopped()).isNull();
    world.pass(Duration.ofMillis(1));
    assertThat(run.stopped().reason()).isEqualTo(Reason.RUN_TIMEOUT);
    world.interrupts.remove().run();
    run.end(Outcome.FAILED);
  }

  @Test
  void withNoHistoryItWaitsUntilItsDeadline() {
    world.client("hog").start(WRITE);
    Run run = clientWithTimeout(400).await(READ);
    world.pass(Duration.ofMillis(399));
    assertThat(run.isWaiting()).isTrue();
    world.pass(Duration.ofMillis(1));
    assertThat(run.refusal().reason()).isEqualTo(Reason.QUEUE_TIMEOUT);
  }

  @Test
  void aTransactionThatHasWrittenGoesOnAndCanAlwaysCommit() {
    teachThatReadsTakeHalfASecond();
    Client client = clientWithTimeout(400).manualCommit().execute(WRITE);
    world.client("other").await(WRITE);
    client.execute(READ);
    world.pass(Duration.ofSeconds(1));
    assertThat(client.submit(READ).refusal().reason()).isEqualTo(Reason.QUEUE_TIMEOUT);
    client.execute("COMMIT");
  }

  @Test
  void anInnerTimeoutCanOnlyShortenTheDeadline() {
    Deadline outer = Deadline.after(Duration.ofSeconds(2), 0, null);
    assertThat(Deadline.after(Duration.ofSeconds(5), 0, outer)).isSameAs(outer);
    assertThat(Deadline.after(Duration.ofSeconds(1), 0, outer).remaining(0))
        .isEqualTo(1_000_000_000);
  }
}
