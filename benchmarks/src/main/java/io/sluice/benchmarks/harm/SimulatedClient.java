package io.sluice.benchmarks.harm;

import io.sluice.benchmarks.harm.AdmissionControl.Session;
import io.sluice.benchmarks.harm.AdmissionControl.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;

/** Plays one client's script on a simulated database. Each step's end starts the next. */
final class SimulatedClient {
  private static final double COMMIT_MILLIS = 0.05;
  private static final double PAUSE_AFTER_FAILURE_MILLIS = 10;

  private final EventLoop loop;
  private final SimulatedDatabase database;
  private final List<Step> script;
  private final Choices choices;
  private final Tally tally;
  private final Session own;
  private final Session otherThread;
  private final List<Integer> lockedRows = new ArrayList<>();
  private int position;
  private double scriptBegan;
  private boolean inTransaction;
  private double cursorRowMillis;

  SimulatedClient(
      EventLoop loop,
      SimulatedDatabase database,
      AdmissionControl control,
      Group group,
      Choices choices,
      Tally tally) {
    this.loop = loop;
    this.database = database;
    this.choices = choices;
    this.tally = tally;
    script = group.script();
    own = group.outsider() ? new AdmitEverything() : control.connect();
    otherThread = group.usesAnotherThread() ? control.connect() : own;
  }

  /** Begins the script when it is next due. */
  void awaitNextScript() {
    OptionalDouble beginning = choices.nextBeginning(loop.seconds());
    if (beginning.isEmpty()) {
      tally.clientFinished();
      return;
    }
    position = 0;
    scriptBegan = beginning.getAsDouble();
    loop.afterMillis((scriptBegan - loop.seconds()) * 1000, this::nextStep);
  }

  private void nextStep() {
    if (position == script.size()) {
      tally.scriptDone(loop.seconds() - scriptBegan);
      awaitNextScript();
      return;
    }
    Step step = script.get(position++);
    if (step instanceof Step.Begin) {
      inTransaction = true;
      nextStep();
    } else if (step instanceof Step.Commit) {
      commit();
    } else if (step instanceof Step.Think think) {
      loop.afterMillis(choices.millis(think.length()), this::nextStep);
    } else if (step instanceof Step.Cpu query) {
      compute(sql(query.fingerprint(), false), choices.millis(query.length()));
    } else if (step instanceof Step.OnAnotherThread other) {
      computeOnAnotherThread(other.query());
    } else if (step instanceof Step.Sleep sleep) {
      double millis = choices.millis(sleep.length());
      request(own, sql(sleep.fingerprint(), false), () -> database.sleep(millis, ending(millis)));
    } else if (step instanceof Step.Lock lock) {
      update(lock);
    } else if (step instanceof Step.OpenCursor cursor) {
      cursorRowMillis = choices.millis(cursor.eachRow());
      compute(sql(cursor.fingerprint(), true), cursorRowMillis);
    } else if (step instanceof Step.Fetch) {

      database.compute(cursorRowMillis, ending(cursorRowMillis));
    } else {
      throw new AssertionError(step);
    }
  }

  private void compute(Sql sql, double millis) {
    request(own, sql, () -> database.compute(millis, ending(millis)));
  }

  private void computeOnAnotherThread(Step.Cpu query) {
    double millis = choices.millis(query.length());
    request(
        otherThread,
        sql(query.fingerprint(), false),
        () -> {
          double began = loop.seconds();
          database.compute(
              millis,
              () -> {
                tally.stepDone(millis, began, loop.seconds());
                otherThread.callEnded();
                otherThread.released();
                nextStep();
              });
        });
  }

  private void update(Step.Lock lock) {
    int row = choices.row(lock);
    request(
        own,
        sql(lock.fingerprint(), false),
        () -> {
          lockedRows.add(row);
          database.update(row, ending(Step.SHORTEST_MILLIS));
        });
  }

  private void commit() {
    own.commitStarted();
    database.compute(
        COMMIT_MILLIS,
        () -> {
          own.callEnded();
          release();
          nextStep();
        });
  }

  private Sql sql(Fingerprint fingerprint, boolean opensCursor) {
    return new Sql(choices.name(fingerprint), opensCursor);
  }

  private void request(Session session, Sql sql, Runnable execute) {
    session.request(
        sql, () -> loop.soon(execute), message -> loop.soon(() -> fail(session, message)));
  }

  /** What happens when the work that starts now, on the client's own connection, is done. */
  private Runnable ending(double nominalMillis) {
    double began = loop.seconds();
    return () -> {
      tally.stepDone(nominalMillis, began, loop.seconds());
      own.callEnded();
      if (!inTransaction) {
        release();
      }
      nextStep();
    };
  }

  /** Rolls back, and gives up the rest of the script. */
  private void fail(Session refused, String message) {
    tally.statementFailed(message);
    if (!refused.equals(own)) {
      refused.released();
    }
    release();
    loop.afterMillis(PAUSE_AFTER_FAILURE_MILLIS, this::awaitNextScript);
  }

  private void release() {
    inTransaction = false;
    lockedRows.forEach(database::unlock);
    lockedRows.clear();
    own.released();
  }
}
