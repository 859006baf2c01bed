package io.sluice.internal.session;

import io.sluice.SluiceListener;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Scheduler;
import java.lang.System.Logger.Level;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;

/** Stops calls that are in the database, and keeps that from hitting the next statement. */
final class Interrupts {
  /** A request to stop can reach the driver just before the statement does, so it is repeated. */
  private static final long AGAIN = TimeUnit.MILLISECONDS.toNanos(500);

  private final Sessions sessions;
  private final Scheduler scheduler;
  private final Executor interrupter;
  private final Condition interrupted;

  Interrupts(Sessions sessions, Scheduler scheduler, Executor interrupter) {
    this.sessions = sessions;
    this.scheduler = scheduler;
    this.interrupter = interrupter;
    interrupted = scheduler.lock().newCondition();
  }

  void stop(Call call, Refusal refusal) {
    if (call.isWaiting()) {
      call.session.gate.giveUp(call, refusal);
    } else if (!call.isOver()) {
      if (call.stopped() == null) {
        sessions.tell(
            SluiceListener.Kind.STOPPED, call, null, String.valueOf(refusal.getMessage()));
      }
      call.trouble().stop = refusal;
      call.fetcher(null);
      interruptLater(call);
    }
  }

  /** Asks again for a call that should have stopped by now. */
  void repeat(Call call) {
    Trouble trouble = call.trouble;
    if (trouble != null
        && (trouble.stop != null || (trouble.cancelled && call.state() == Call.EXECUTING))
        && scheduler.now() - trouble.nextInterrupt >= 0) {
      interruptLater(call);
    }
  }

  private void interruptLater(Call call) {
    call.trouble().nextInterrupt = scheduler.now() + AGAIN;
    if (call.isInDriver() && call.session.interrupts == 0) {
      interrupter.execute(() -> interrupt(call));
    }
  }

  private void interrupt(Call call) {
    scheduler.lock().lock();
    try {
      if (call.isOver() || !call.isInDriver()) {
        return;
      }
      call.session.interrupts++;
    } finally {
      scheduler.lock().unlock();
    }
    boolean failed = true;
    try {
      call.interrupt();
      failed = false;
    } catch (Exception e) {
      System.getLogger("io.sluice")
          .log(
              Level.WARNING, "The driver could not cancel statement {0,number,#}: {1}", call.id, e);
    } finally {
      scheduler.lock().lock();
      try {
        if (failed) {
          call.trouble().nextInterrupt = scheduler.now() + Chain.FOREVER;
        }
        call.session.interrupts--;
        interrupted.signalAll();
      } finally {
        scheduler.lock().unlock();
      }
    }
  }

  /** A database cancels whatever a connection runs, so nothing new starts while one is asked to. */
  void await(Session session) {
    while (session.interrupts > 0) {
      interrupted.awaitUninterruptibly();
    }
  }
}
