package io.sluice.internal.limit;

import io.sluice.internal.limit.LimitTrial.Verdict;
import io.sluice.internal.limit.WorkloadBaseline.Change;
import org.jspecify.annotations.Nullable;

/**
 * A limit that seeks the lowest concurrency that gives the database's full throughput.
 *
 * <p>Latency alone can't tell overload from heavier statements, a slower disk or a start under
 * load. So the {@link LimitSearch} only uses it to decide when to ask, and gets the answer from a
 * {@link LimitTrial}: it runs another limit for a moment and compares the same statements under
 * both.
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
  private static final double STALL_STEP_SECONDS = 1;

  private final TypicalLatency latency = new TypicalLatency();
  private final WorkloadBaseline baseline = new WorkloadBaseline();
  private final LimitSearch search = new LimitSearch();
  private int ceiling;
  private MeasurementWindow window;
  private @Nullable LimitTrial trial;

  private long lastTick;
  private boolean waitedAtLastTick;
  private double stalledFor;

  /** Starts at the ceiling, or at 32 if that is 0, which means none. */
  public DynamicLimit(int ceiling, long now) {
    this.ceiling = orUnbounded(ceiling);
    this.window = new MeasurementWindow(ceiling == 0 ? LimitSearch.START : ceiling);
    this.lastTick = now;
  }

  /** The number of slots now. */
  public int limit() {
    return window.limit();
  }

  /** Changes the ceiling; 0 means none. A limit that stood at the ceiling moves with it. */
  public void ceiling(int ceiling) {
    if (orUnbounded(ceiling) == this.ceiling) {
      return;
    }
    abandonTrial();
    int wanted = limit();
    if (wanted == this.ceiling && !search.bounded()) {
      wanted = Math.max(wanted, ceiling == 0 ? LimitSearch.START : ceiling);
    }
    this.ceiling = orUnbounded(ceiling);
    moveTo(Math.max(LimitSearch.FLOOR, wanted));
  }

  /** Continues from a limit that another process has set. */
  public void adopt(int limit) {
    trial = null;
    moveTo(limit);
  }

  /** Records a statement's time in the database, and how many admissions were held meanwhile. */
  public void sample(long fingerprint, long nanos, int running) {
    double took = Math.max(1, nanos) / 1e9;
    latency.sample(took);
    window.sample(fingerprint, took, Math.max(1, running));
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
    latency.pass(elapsed);
    search.pass(elapsed);
    if (wasIdle) {
      abandonTrial();
      moveTo(limit());
      return;
    }
    stalledFor = waiting > 0 && ended == 0 ? stalledFor + elapsed : 0;
    window.pass(elapsed, running, ended, reached, latency.seconds());
    if (stalledFor >= STALL_STEP_SECONDS + 2 * latency.seconds()) {
      growWhileStalled(running, waiting);
    } else if (trial != null) {
      follow(trial, running + waiting);
    } else if (window.hasFirstEstimate(latency.seconds())) {
      watch(running + waiting);
    }
  }

  /** Raises the limit while statements wait and none ends, which leaves nothing to measure. */
  private void growWhileStalled(int running, int waiting) {
    stalledFor -= STALL_STEP_SECONDS;
    if (trial != null && !trial.rises()) {
      search.postponeFalls(STALL_STEP_SECONDS + 2 * latency.seconds());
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
    boolean measured = window.measured(latency.seconds());
    Change change = baseline.read(window, measured);
    // No trial can be compared with a window that saw two mixes of statements.
    boolean mixed = change == Change.OTHER_STATEMENTS && search.mixPredates(window);
    search.note(change, window);
    if (!mixed && limit() < ceiling && search.wantsRise(window, latency.seconds())) {
      begin(search.rise(window, demand, ceiling, latency.seconds()));
    } else if (search.wantsFall(window, latency.seconds())) {
      begin(search.fall(window));
    } else if (measured || mixed) {
      window = window.next();
    }
  }

  private void begin(LimitTrial next) {
    trial = next;
    moveTo(next.limit());
  }

  private void follow(LimitTrial current, int demand) {
    Verdict verdict = current.judge(window, latency.seconds());
    if (verdict == null) {
      if (current.limit() != limit()) {
        moveTo(current.limit());
      }
      return;
    }
    trial = null;
    baseline.forgetSpeed();
    int winner = search.conclude(current, verdict, window.reached());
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
    window = new MeasurementWindow((int) Math.min(ceiling, limit));
  }

  private static int orUnbounded(int ceiling) {
    return ceiling == 0 ? Integer.MAX_VALUE : ceiling;
  }
}
