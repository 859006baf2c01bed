package io.sluice.internal.limit;

import io.sluice.internal.limit.Baseline.News;
import io.sluice.internal.limit.Trial.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * A limit that seeks the lowest concurrency that gives the database's full throughput.
 *
 * <p>Latency alone can't tell overload from heavier statements, a slower disk or a start under
 * load. So the {@link Search} only uses it to decide when to ask, and gets the answer from a {@link
 * Trial}: it runs another limit for a moment and compares the same statements under both.
 *
 * <p>The two mistakes are not alike. A limit that is too high is no worse than none, while one that
 * is too low is an outage of our own making. So a higher limit is tried every few seconds while the
 * present one is reached, in steps that grow quickly, and is kept if nothing can be compared. A
 * lower one is tried only with a reason, ever more rarely while it fails, and kept only on proof.
 *
 * <p>Not thread-safe. It reads no clock: callers pass {@link System#nanoTime} or the like.
 */
public final class DynamicLimit {
  private static final double IDLE_SECONDS = 2;
  private static final double CREEP_EVERY_SECONDS = 1;

  private final Pace pace = new Pace();
  private final Baseline baseline = new Baseline();
  private final Search search = new Search();
  private int ceiling;
  private Stint stint;
  private @Nullable Trial trial;

  private long lastTick;
  private boolean waitedAtLastTick;
  private double stalledFor;

  /** Starts at the ceiling, or at 32 if that is 0, which means none. */
  public DynamicLimit(int ceiling, long now) {
    this.ceiling = orUnbounded(ceiling);
    this.stint = new Stint(ceiling == 0 ? Search.START : ceiling);
    this.lastTick = now;
  }

  /** The number of slots now. */
  public int limit() {
    return stint.limit();
  }

  /** Changes the ceiling; 0 means none. A limit that stood at the ceiling moves with it. */
  public void ceiling(int ceiling) {
    if (orUnbounded(ceiling) == this.ceiling) {
      return;
    }
    abandonTrial();
    int wanted = limit();
    if (wanted == this.ceiling && !search.bounded()) {
      wanted = Math.max(wanted, ceiling == 0 ? Search.START : ceiling);
    }
    this.ceiling = orUnbounded(ceiling);
    moveTo(Math.max(Search.FLOOR, wanted));
  }

  /** Goes on from a limit that another process has set. */
  public void adopt(int limit) {
    trial = null;
    moveTo(limit);
  }

  /** A statement ended after that long in the database, while that many admissions were held. */
  public void sample(long fingerprint, long nanos, int running) {
    double took = Math.max(1, nanos) / 1e9;
    pace.sample(took);
    stint.sample(fingerprint, took, Math.max(1, running));
  }

  /**
   * Lets time pass. Call it about every 100 ms while the queue is in use.
   *
   * @param ended the statements that ended since the last tick, sampled or not
   * @param reached whether every slot was taken at some time since the last tick
   */
  public void tick(long now, int running, int waiting, long ended, boolean reached) {
    double elapsed = (now - lastTick) / 1e9;
    boolean wasIdle = elapsed > IDLE_SECONDS && !waitedAtLastTick;
    lastTick = now;
    waitedAtLastTick = waiting > 0;
    pace.pass(elapsed);
    search.pass(elapsed);
    if (wasIdle) {
      abandonTrial();
      moveTo(limit());
      return;
    }
    stalledFor = waiting > 0 && ended == 0 ? stalledFor + elapsed : 0;
    stint.pass(elapsed, running, ended, reached, pace.seconds());
    if (stalledFor >= CREEP_EVERY_SECONDS + 2 * pace.seconds()) {
      creep(running, waiting);
    } else if (trial != null) {
      follow(trial, running + waiting);
    } else if (stint.glimpsed(pace.seconds())) {
      watch(running + waiting);
    }
  }

  /** Statements wait and none ends, so there is nothing to measure. */
  private void creep(int running, int waiting) {
    stalledFor -= CREEP_EVERY_SECONDS;
    if (trial != null && !trial.rises()) {
      search.restFromFalls(CREEP_EVERY_SECONDS + 2 * pace.seconds());
    }
    abandonTrial();
    // Only a queue that is full may grow: its waiters could also be paused, or held by a rate.
    if (running >= limit()) {
      int step = search.bounded() ? 1 : Math.max(1, limit() / 2);
      moveTo((long) limit() + Math.min(waiting, step));
      search.riseSoon();
    }
  }

  private void watch(int demand) {
    boolean measured = stint.measured(pace.seconds());
    News news = baseline.read(stint, measured);
    // No trial can be compared with a stint that saw two mixes of statements.
    boolean mixed = news == News.OTHER_STATEMENTS && search.mixPredates(stint);
    search.note(news, stint);
    if (!mixed && limit() < ceiling && search.wantsRise(stint, pace.seconds())) {
      begin(search.rise(stint, demand, ceiling, pace.seconds()));
    } else if (search.wantsFall(stint, pace.seconds())) {
      begin(search.fall(stint));
    } else if (measured || mixed) {
      stint = stint.next();
    }
  }

  private void begin(Trial next) {
    trial = next;
    moveTo(next.limit());
  }

  private void follow(Trial current, int demand) {
    Verdict verdict = current.judge(stint, pace.seconds());
    if (verdict == null) {
      if (current.limit() != limit()) {
        moveTo(current.limit());
      }
      return;
    }
    trial = null;
    baseline.forgetSpeed();
    int winner = search.conclude(current, verdict, stint.reached());
    if (winner == limit()) {
      watch(demand);
    } else {
      moveTo(winner);
    }
  }

  private void abandonTrial() {
    if (trial != null) {
      moveTo(trial.higher());
      trial = null;
    }
  }

  private void moveTo(long limit) {
    stint = new Stint((int) Math.min(ceiling, limit));
  }

  private static int orUnbounded(int ceiling) {
    return ceiling == 0 ? Integer.MAX_VALUE : ceiling;
  }
}
