package io.sluice.internal.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.flow.Deadline;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Fixtures;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.session.Session.Outcome;
import io.sluice.internal.sql.SqlFacts;
import io.sluice.internal.support.Nanos;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** One connection as one thread uses it. */
final class Client {
  static final String READ = "SELECT * FROM t";
  static final String WRITE = "UPDATE t SET v = 1";

  private final World world;
  final Session session;
  final Worker worker;
  String who;
  long timeout = Nanos.FOREVER;
  List<Thread> lenders = List.of();
  Deadline deadline;
  Pool pool;

  Client(World world, String who, Session session, Worker worker) {
    this.world = world;
    this.who = who;
    this.session = session;
    this.worker = worker;
  }

  Client manualCommit() {
    session.setAutoCommit(false);
    return this;
  }

  Client secondConnection() {
    return world.add(new Client(world, who, world.sessions.open(true), worker));
  }

  Client secondThread() {
    return world.add(new Client(world, who, session, new Worker()));
  }

  /** A connection of a task to which this client's thread lends its hold. */
  Client task() {
    Client task = world.client(who);
    task.lenders = List.of(worker.thread);
    return task;
  }

  Run prepare(String text) {
    SqlFacts sql = Fixtures.sql(text);
    return new Run(sql, sql.isFree() ? null : Fixtures.chain(world.scheduler.policy(), who, sql));
  }

  /** Returns once it executes, waits or has been refused. */
  Run submit(String text) {
    return prepare(text).submit();
  }

  Run start(String text) {
    Run run = submit(text);
    assertThat(run.isExecuting()).as("%s starts at once", text).isTrue();
    return run;
  }

  Run await(String text) {
    Run run = submit(text);
    assertThat(run.isWaiting()).as("%s waits", text).isTrue();
    return run;
  }

  Client execute(String text) {
    start(text).end(Outcome.DONE);
    return this;
  }

  Run query() {
    return start(READ).end(Outcome.RESULT);
  }

  final class Run extends Execution {
    final AtomicInteger interrupted = new AtomicInteger();
    private final String user = who;
    Runnable onInterrupt = () -> {};
    Runnable onWaiting = () -> {};
    Future<Refusal> begun;

    Run(SqlFacts sql, Chain chain) {
      super(Client.this.session, sql, chain);
    }

    Run submit() {
      begin();
      Worker.until(() -> begun.isDone() || isWaiting());
      // It is marked as waiting before it is in line, under the lock.
      world.locked(() -> {});
      return this;
    }

    void begin() {
      begun = worker.submit(() -> refusalOf(() -> session().begin(this)));
    }

    boolean isExecuting() {
      return state() == Execution.State.EXECUTING;
    }

    Refusal refusal() {
      return Worker.get(begun);
    }

    Run end(Outcome outcome) {
      return end(outcome, -1);
    }

    Run end(Outcome outcome, long nanos) {
      assertThat((Object) refusal()).isNull();
      Worker.get(worker.submit(() -> refusalOf(() -> session().end(this, outcome, nanos))));
      return this;
    }

    Refusal fetchBy(Worker thread) {
      return Worker.get(
          thread.submit(
              () ->
                  refusalOf(
                      () -> {
                        beginFetch();
                        endFetch();
                      })));
    }

    Refusal fetch() {
      return fetchBy(worker);
    }

    void close() {
      session().finish(this);
    }

    @Override
    protected void cancelInDatabase() {
      interrupted.incrementAndGet();
      onInterrupt.run();
    }

    @Override
    public Chain route() {
      assertThat(world.scheduler.lock().isHeldByCurrentThread())
          .as("routed under the lock")
          .isFalse();
      return Fixtures.chain(world.scheduler.policy(), user, sql());
    }

    @Override
    protected void beforeWaiting() {
      onWaiting.run();
    }

    @Override
    protected Deadline deadline() {
      return deadline;
    }

    @Override
    protected Pool pool() {
      return pool;
    }

    @Override
    protected long timeout() {
      return timeout;
    }

    @Override
    protected List<Thread> parentThreads() {
      return lenders;
    }
  }

  private interface Step {
    void run() throws Refusal;
  }

  private static Refusal refusalOf(Step step) {
    try {
      step.run();
      return null;
    } catch (Refusal refusal) {
      return refusal;
    }
  }
}
