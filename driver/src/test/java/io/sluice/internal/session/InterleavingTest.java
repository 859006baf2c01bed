package io.sluice.internal.session;

import static io.sluice.internal.queue.Fixtures.oneQueue;

import io.sluice.internal.policy.Policy;
import io.sluice.internal.policy.Route;
import io.sluice.internal.policy.match.Request;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Fixtures;
import io.sluice.internal.queue.QueueInstance;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Refusal.Reason;
import io.sluice.internal.queue.Scheduler;
import io.sluice.internal.session.Session.Outcome;
import io.sluice.internal.sql.SqlFacts;
import io.sluice.internal.support.Nanos;
import io.sluice.internal.support.Ticker;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jetbrains.lincheck.Lincheck;
import org.jetbrains.lincheck.LincheckSettings;
import org.junit.jupiter.api.Test;

/**
 * Lincheck's model checker runs each race in many interleavings. In all of them every thread must
 * end, no two calls may be in the database at once, and nothing may be left. Every build tries a
 * few interleavings of each race, and {@code -Dinterleavings=N} tries more.
 */
class InterleavingTest {
  private static final int INTERLEAVINGS = Integer.getInteger("interleavings", 3);
  private static final Policy POLICY = Fixtures.policy(oneQueue("'maxConcurrent': 1"));
  private static final Policy RENAMED =
      Fixtures.policy(oneQueue("'maxConcurrent': 1").replace("'q'", "'r'"));
  private static final SqlFacts SQL = Fixtures.sql(Client.READ);
  private static final Request REQUEST = Fixtures.request("ann");
  private static final Route ROUTE = POLICY.route(REQUEST, SQL);
  private static final Route RENAMED_ROUTE = RENAMED.route(REQUEST, SQL);

  @Test
  void grantAgainstCancel() {
    race(r -> r.together(r.waiter::run, r::endHolder, () -> r.waiter.session().cancel(r.waiter)));
  }

  @Test
  void grantAgainstTheCloseOfTheStatement() {
    race(r -> r.together(r.waiter::run, r::endHolder, () -> r.waiter.session().finish(r.waiter)));
  }

  @Test
  void grantAgainstTheCloseOfTheConnection() {
    race(r -> r.together(r.waiter::run, r::endHolder, r.waiter.session()::close));
  }

  @Test
  void grantAgainstTimeout() {
    race(r -> r.together(r.waiter::run, r::endHolder, () -> r.pass(TimeUnit.HOURS.toNanos(6))));
  }

  @Test
  void grantAgainstReload() {
    race(
        r -> {
          // The old queue's holder runs on beside the new queue's first.
          r.allowed = 2;
          r.together(r.waiter::run, r::endHolder, () -> r.scheduler.apply(RENAMED));
        });
  }

  @Test
  void twoWaitersAgainstOneGrant() {
    race(r -> r.together(r.waiter::run, r.call(r.sessions.open(true))::run, r::endHolder));
  }

  @Test
  void twoThreadsOnOneConnectionAgainstCancel() {
    race(
        r -> {
          r.allowed = 2;
          r.together(
              r.waiter::run,
              r.call(r.waiter.session())::run,
              () -> {
                r.waiter.session().cancel(r.waiter);
                r.endHolder();
              });
        });
  }

  @Test
  void takeBackAgainstFetchAndClose() {
    race(
        r -> {
          r.inDatabase.decrementAndGet();
          r.holder.session().end(r.holder, Outcome.RESULT, -1);
          r.sessions.sweep();
          r.together(
              r.waiter::run,
              () -> r.pass(TimeUnit.SECONDS.toNanos(10)),
              () -> {
                r.holder.fetch();
                r.holder.session().finish(r.holder);
              });
        });
  }

  @Test
  void aStopNeverReachesTheNextStatement() {
    race(
        r -> {
          Race.TestCall next = r.call(r.holder.session());
          r.holder.onInterrupt = () -> check(!next.entered, "the next statement was interrupted");
          r.together(
              () -> {
                r.endHolder();
                next.run();
              },
              () -> {
                r.locked(() -> r.sessions.stop(r.holder, new Refusal(Reason.QUERY_CANCELLED, "")));
                r.interrupts.forEach(Runnable::run);
              });
        });
  }

  private static void race(Consumer<Race> scenario) {
    // Once outside the checker, which should not explore class loading.
    new Race().run(scenario);
    // The public entry takes a loop of 50 rounds for a livelock, and the lock's back-off has more.
    Lincheck.runConcurrentTestInternal$lincheck(
        INTERLEAVINGS, new LincheckSettings(true, 10, 200, 20), () -> new Race().run(scenario));
  }

  /** AssertJ would add thousands of steps to each interleaving. */
  private static void check(boolean condition, String otherwise) {
    if (!condition) {
      throw new AssertionError(otherwise);
    }
  }

  /** A queue of one slot, which {@link #holder} has. */
  private static final class Race implements Ticker {
    private volatile long now;
    private final List<Thread> threads = new ArrayList<>();
    private volatile Throwable failure;
    final List<Runnable> interrupts = new ArrayList<>();
    final AtomicInteger inDatabase = new AtomicInteger(1);
    final Scheduler scheduler = new Scheduler(POLICY, this, () -> {});
    final Sessions sessions = new Sessions(scheduler, 0, event -> {}, interrupts::add, () -> {});
    final Chain chain = new Chain(POLICY, ROUTE);
    final List<TestCall> calls = new ArrayList<>();
    final TestCall holder = call(sessions.open(true));
    final TestCall waiter = call(sessions.open(true));
    int allowed = 1;

    void run(Consumer<Race> scenario) {
      check(holder.begin(), "the first call was refused");
      scenario.accept(this);
      for (QueueInstance queue : scheduler.instances()) {
        check(queue.running() == 0 && queue.waiting() == 0, "a slot or a waiter is left");
      }
      for (TestCall call : calls) {
        check(!call.isWaiting() && !call.session().open().isExecuting(), "a call is left");
      }
    }

    TestCall call(Session session) {
      TestCall call = new TestCall(session);
      calls.add(call);
      return call;
    }

    void endHolder() {
      inDatabase.decrementAndGet();
      holder.session().end(holder, Outcome.DONE, -1);
    }

    void pass(long nanos) {
      now = nanos;
      threads.forEach(LockSupport::unpark);
      sessions.sweep();
    }

    void locked(Runnable work) {
      scheduler.lock().lock();
      try {
        work.run();
      } finally {
        scheduler.lock().unlock();
      }
    }

    void together(Runnable... tasks) {
      for (Runnable task : tasks) {
        threads.add(
            new Thread(
                () -> {
                  try {
                    task.run();
                  } catch (RuntimeException | AssertionError e) {
                    failure = e;
                  }
                }));
      }
      threads.forEach(Thread::start);
      try {
        for (Thread thread : threads) {
          thread.join();
        }
      } catch (InterruptedException e) {
        failure = e;
      }
      if (failure != null) {
        throw new AssertionError(failure);
      }
    }

    @Override
    public long nanos() {
      return now;
    }

    @Override
    public void parkUntil(Object blocker, long deadline) {
      if (deadline > now) {
        LockSupport.park(blocker);
      }
    }

    final class TestCall extends Execution {
      volatile boolean entered;
      Runnable onInterrupt = () -> {};

      TestCall(Session session) {
        super(session, SQL, Race.this.chain);
      }

      boolean begin() {
        try {
          session().begin(this);
          return true;
        } catch (Refusal refusal) {
          return false;
        }
      }

      /** A query, as the wrappers run it. */
      void run() {
        if (begin()) {
          // Without a chain it is on a closed connection, and the real driver refuses it.
          if (chain() != null) {
            entered = true;
            check(inDatabase.incrementAndGet() <= allowed, "over the limit");
            inDatabase.decrementAndGet();
          }
          session().end(this, Outcome.RESULT, -1);
          session().finish(this);
        }
      }

      void fetch() {
        try {
          beginFetch();
          endFetch();
        } catch (Refusal refusal) {
          throw new AssertionError(refusal);
        }
      }

      @Override
      protected void cancelInDatabase() {
        onInterrupt.run();
      }

      @Override
      public Chain route() {
        return scheduler.policy() == POLICY ? Race.this.chain : new Chain(RENAMED, RENAMED_ROUTE);
      }

      @Override
      protected long timeout() {
        return Nanos.FOREVER;
      }

      @Override
      protected List<Thread> parentThreads() {
        return List.of();
      }
    }
  }
}
