package io.sluice.benchmarks.harm;

import io.sluice.benchmarks.Timeline;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Plays one client's script on a real server, on the thread that calls it. */
final class RealClient {
  private static final double PAUSE_AFTER_FAILURE_SECONDS = 0.01;

  private final List<Step> script;
  private final Choices choices;
  private final Tally tally;
  private final Connection ownConnection;
  private final Connection otherConnection;

  /** Starts its thread only when it is first given a task. */
  private final ExecutorService otherThread = Executors.newSingleThreadExecutor();

  /** The other connection is used only by the steps that run on another thread. */
  RealClient(List<Step> script, Choices choices, Tally tally, Connection own, Connection other) {
    this.script = script;
    this.choices = choices;
    this.tally = tally;
    ownConnection = own;
    otherConnection = other;
  }

  void run(RealConnection.Context context) throws InterruptedException {
    Timeline timeline = context.timeline();
    var own = new RealConnection(ownConnection, context, tally);
    var other = new RealConnection(otherConnection, context, tally);
    try {
      for (OptionalDouble beginning = choices.nextBeginning(timeline.now());
          beginning.isPresent();
          beginning = choices.nextBeginning(timeline.now())) {
        timeline.sleepUntil(beginning.getAsDouble());
        runScript(own, other);
        tally.scriptDone(timeline.now() - beginning.getAsDouble());
      }
      tally.clientFinished();
    } finally {
      otherThread.shutdownNow();
    }
  }

  private void runScript(RealConnection own, RealConnection other) throws InterruptedException {
    try {
      for (Step step : script) {
        take(step, own, other);
      }
    } catch (SQLException | ExecutionException e) {
      tally.statementFailed(String.valueOf(e.getMessage()));
      rollBack(own);
      Timeline.sleep(PAUSE_AFTER_FAILURE_SECONDS);
    }
  }

  private void rollBack(RealConnection own) {
    try {
      own.rollBack();
    } catch (SQLException e) {
      tally.statementFailed(String.valueOf(e.getMessage()));
    }
  }

  private void take(Step step, RealConnection own, RealConnection other)
      throws SQLException, ExecutionException, InterruptedException {
    if (step instanceof Step.Begin) {
      own.begin();
    } else if (step instanceof Step.Commit) {
      own.commit();
    } else if (step instanceof Step.Think think) {
      Timeline.sleep(choices.millis(think.length()) / 1000);
    } else if (step instanceof Step.Cpu query) {
      own.compute(choices.name(query.fingerprint()), choices.millis(query.length()));
    } else if (step instanceof Step.OnAnotherThread elsewhere) {
      computeOnAnotherThread(elsewhere.query(), other);
    } else if (step instanceof Step.Sleep sleep) {
      own.sleep(choices.name(sleep.fingerprint()), choices.millis(sleep.length()));
    } else if (step instanceof Step.Lock lock) {
      own.update(choices.name(lock.fingerprint()), choices.row(lock));
    } else if (step instanceof Step.OpenCursor cursor) {
      own.openCursor(
          choices.name(cursor.fingerprint()), cursor.rows(), choices.millis(cursor.eachRow()));
    } else if (step instanceof Step.Fetch) {
      own.fetch();
    } else {
      throw new AssertionError(step);
    }
  }

  /** No scope is carried over, so Sluice can't know that the two threads belong together. */
  private void computeOnAnotherThread(Step.Cpu query, RealConnection other)
      throws ExecutionException, InterruptedException {
    String fingerprint = choices.name(query.fingerprint());
    double millis = choices.millis(query.length());
    otherThread
        .submit(
            () -> {
              other.compute(fingerprint, millis);
              return null;
            })
        .get();
  }
}
