package io.sluice.internal.limit;

import io.sluice.internal.flow.Flow;
import org.jspecify.annotations.Nullable;

/**
 * A limit that seeks the lowest concurrency at which a {@link Crowd} of statements gets the
 * database's full throughput.
 *
 * <p>Latency alone can't tell overload from heavier statements or from waiting for a lock. So the
 * limit runs {@link Trial}s: it measures the crowd under one limit, then under another, and keeps
 * the lower unless the higher did more work.
 *
 * <p>The two mistakes are not alike. A limit that is too high is no worse than none, while one that
 * is too low is an outage of our own making. So it holds nobody back until a trial engages it, it
 * spends little throughput on trying lower limits, and it gives way as soon as its evidence is
 * gone.
 *
 * <p>Not thread-safe. Times are in seconds, except for those named {@code now}.
 */
public final class DynamicLimit implements Limit {
  static final int FLOOR = 2;

  /** A crowd of up to this size is left alone, unless it slows others. */
  private static final int HARMLESS = 8;

  /** While it holds nobody back it stays at least this high, and ahead of the demand. */
  private static final int OPEN = 32;

  /** How many quick statements of the crowd may start over the limit. */
  private static final int ALLOWANCE = 4;

  /** The step down when others suffer, and the step up when the crowd has stalled. */
  private static final int LEAP = 4;

  /** A limit that nothing reaches is kept for this long, unless other flows need watching. */
  private static final double EXPIRE_AFTER = 10;

  private final Crowd crowd = new Crowd();
  private final DeadlinePressure deadlines = new DeadlinePressure();
  private final ThroughputGuard guard = new ThroughputGuard();
  private final TrialBudget budget = new TrialBudget();
  private final TrialSchedule schedule = new TrialSchedule();
  private int ceiling = Integer.MAX_VALUE;

  /** Whether the queue can let other flows pass the crowd. If not, the limit applies to all. */
  private boolean selective;

  private boolean engaged;
  private int limit = OPEN;
  private Measurement current = new Measurement(true);
  private @Nullable Trial trial;

  /** The step that the next trial takes at once, because of how the last one ended; or 1. */
  private double nextStep = 1;

  /** Whether a lower limit has been tried since the crowd last stalled, and so may have changed. */
  private boolean hasTriedFall;

  private double sinceReached;
  private long lastTick;

  public DynamicLimit(long now) {
    lastTick = now;
  }

  /** Sets the ceiling, where 0 is none, and whether flows outside the crowd can pass it. */
  public void configure(int newCeiling, boolean isSelective) {
    ceiling = newCeiling == 0 ? Integer.MAX_VALUE : newCeiling;
    selective = isSelective;
  }

  @Override
  public int slots() {
    return engaged || ceiling == Integer.MAX_VALUE ? Math.min(limit, ceiling) : ceiling;
  }

  @Override
  public int ceiling() {
    return ceiling;
  }

  @Override
  public boolean allows(Flow flow, int running) {
    if (!engaged || !selective || running >= ceiling) {
      return running < slots();
    } else if (crowd.running() < limit || !crowd.contains(flow)) {
      return true;
    }
    return flow.running() == 0
        && (!flow.hasHistory() || flow.holdTime() / 1e9 < crowd.latency() / 10)
        && crowd.running() < limit + ALLOWANCE;
  }

  @Override
  public boolean taken(Flow flow, boolean timed, int running, long now) {
    if (!engaged) {
      limit = Math.max(limit, 2 * running);
      if (!timed) {
        return false;
      }
    }
    crowd.started(crowd.load(flow), now);
    if ((selective ? crowd.running() : running) >= limit) {
      sinceReached = 0;
    }
    return true;
  }

  @Override
  public void freed(Flow flow, Sample sample, long now) {
    FlowLoad load = crowd.load(flow);
    crowd.ended(load, sample, now);
    if (crowd.contains(load) && sample.held() >= 0) {
      guard.countEnded(now);
      deadlines.add(sample);
      // A statement that was cut short at its deadline would make overload look like speed.
      if (sample.statement() >= 0 || !DeadlinePressure.isPressed(sample)) {
        current.add(load, Math.max(1, sample.held()) / 1e9);
      }
    }
  }

  @Override
  public void adopt(int slots, long now) {
    lastTick = now;
    trial = null;
    guard.expect(slots, crowd.latency(), now);
    moveTo(slots);
  }

  @Override
  public void tick(long now, @Nullable Load load) {
    double elapsed = Math.min(1, (now - lastTick) / 1e9);
    lastTick = now;
    crowd.tick(elapsed, now);
    if (load == null) {
      open();
      return;
    } else if (!selective) {
      crowd.includeAll();
    } else if (!engaged && crowd.choose(now)) {
      current = new Measurement(true);
    }
    int running = selective ? crowd.running() : load.running();
    boolean urgent = othersSuffer(running);
    current.pass(elapsed, running, load.ownShare(), engaged && running > limit, crowd.latency());
    budget.pass(elapsed);
    schedule.pass(elapsed);
    deadlines.pass(elapsed);
    sinceReached = running >= limit ? 0 : sinceReached + elapsed;

    if (!engaged) {
      limit = Math.max(OPEN, 2 * (load.running() + load.waiting()));
    } else if (hasExpired(load.running() - running)) {
      open();
      return;
    } else if (givesWay(elapsed, load, running, urgent)) {
      return;
    }
    if (trial == null) {
      startTrialIfDue(running, urgent);
    } else if (current.isComplete(crowd.latency())) {
      conclude(trial, urgent, load.waiting() > 0);
    }
  }

  /** Returns whether quick flows are late, or the crowd is about to miss its deadlines. */
  private boolean othersSuffer(int running) {
    return (selective && crowd.slowsOthers())
        || deadlines.mostArePressed()
        || (deadlines.mostHaveDeadlines() && running > HARMLESS && crowd.isSlowed(lastTick));
  }

  /** The crowd is chosen only while the limit is open, so a new crowd ends an unused limit. */
  private boolean hasExpired(int runningOutsideCrowd) {
    return sinceReached > (runningOutsideCrowd > ALLOWANCE ? 0.2 : EXPIRE_AFTER) + crowd.latency();
  }

  /**
   * Raises the limit if the crowd has stalled or a fall costs it dear, and returns whether it has.
   */
  private boolean givesWay(double elapsed, Load load, int running, boolean urgent) {
    Trial fall = trial != null && !trial.isRise() ? trial : null;
    boolean blind = fall != null && fall.before() == null;
    if (blind && !current.isSettled()) {
      guard.revise(crowd.latency());
      crowd.expectPresentRates(lastTick);
    }
    boolean holdsBack = load.waiting() > 0 && running >= limit;
    boolean drained = running <= 1.1 * limit + ALLOWANCE;
    boolean judged = holdsBack && drained && (!urgent || (fall != null && !blind));
    boolean collapsed =
        guard.hasCollapsed(elapsed, fall != null ? 0.6 : 0.125, judged, load.ownShare());
    double silence = guard.silence(load.movedElsewhere(), lastTick);
    boolean flowStalled = crowd.hasStalled(elapsed) && drained && !urgent && load.ownShare() == 1;
    boolean stalled =
        holdsBack && (flowStalled || silence > (urgent ? 1 : 0.1) + 3 * crowd.latency());
    if (!stalled && !collapsed) {
      return false;
    }
    trial = null;
    if (stalled && urgent) {
      // The holders may be the very statements that overload the database, so only one is added.
      guard.expect(running, silence, lastTick);
      moveTo(limit + 1);
    } else if (fall != null) {
      budget.spend(current.age() * (1 - (double) limit / fall.from()));
      nextStep = schedule.follow(fall, fall.from(), 2);
      keepHigher(fall);
    } else {
      budget.spend(elapsed);
      hasTriedFall = false;
      nextStep = 2;
      moveTo(LEAP * Math.max(limit, running));
    }
    return true;
  }

  private void startTrialIfDue(int running, boolean urgent) {
    int present = engaged ? limit : running;
    boolean complete = current.isComplete(crowd.latency());
    boolean comparable = complete && current.isSteady();
    if (urgent && mayLeapDown(present) && (comparable || isPlainlyOverloaded(complete))) {
      begin(present, 1.0 / LEAP, comparable);
    } else if (!complete) {
      return;
    } else if (nextStep < 1 && present > FLOOR && comparable) {
      begin(present, nextStep, true);
    } else if (isRiseDue(running)) {
      // Only a long step tells the flows of a large, mixed crowd apart.
      boolean mixed = selective && present > HARMLESS && crowd.isMixed();
      begin(present, nextStep > 1 ? nextStep : mixed ? 2 : schedule.nextRise(), true);
    } else if (comparable && canAffordFall(present)) {
      begin(present, engaged ? schedule.nextFall() : 0.5, true);
    } else {
      nextStep = 1;
      current = new Measurement(true);
    }
  }

  private boolean mayLeapDown(int present) {
    return present > (engaged ? FLOOR : 2 * FLOOR)
        && (nextStep < 1 || (nextStep == 1 && budget.allowsUrgentTrial()));
  }

  /** Returns whether a fall need not wait for a measurement to compare with. */
  private boolean isPlainlyOverloaded(boolean complete) {
    return engaged
        ? complete && deadlines.someArePressed()
        : deadlines.someArePressed() || crowd.isSlowed(lastTick);
  }

  private boolean isRiseDue(int running) {
    return engaged
        && limit < ceiling
        && sinceReached == 0
        && (nextStep > 1
            || schedule.isRiseDue(crowd.latency())
            || guard.hasShifted(running, current.latency()));
  }

  private boolean canAffordFall(int present) {
    boolean worthLimiting =
        engaged
            ? present > FLOOR
            : present > HARMLESS && crowd.latency() >= Crowd.QUICKEST_WORTH_LIMITING;
    // Where all flows wait alike, none can warn of an overload, so a large crowd is tried once.
    boolean unwatched = !selective && !hasTriedFall && present > OPEN;
    return worthLimiting
        && (unwatched || budget.allowsTrial(crowd.latency(), !engaged && crowd.isSlowed(lastTick)));
  }

  private void begin(int present, double step, boolean measured) {
    Measurement before = current;
    boolean wasEngaged = engaged;
    guard.expect(present, measured ? before.latency() : crowd.latencySoFar(lastTick), lastTick);
    crowd.expectPresentRates(lastTick);
    int candidate = (int) Math.round(present * step);
    moveTo(step > 1 ? Math.max(present + 1, candidate) : Math.min(present - 1, candidate));
    trial = new Trial(present, limit, wasEngaged, measured ? before : null);
    hasTriedFall |= step < 1;
    nextStep = 1;
  }

  private void conclude(Trial done, boolean urgent, boolean anyWaits) {
    trial = null;
    Measurement before = done.before();
    if (before == null) {
      // With nothing to compare with, the lower limit stays. The rise that follows tests it.
      schedule.riseNow();
      return;
    }
    Measurement high = done.isRise() ? current : before;
    Measurement low = done.isRise() ? before : current;
    Measurement.Gain gain = high.over(low);

    if (gain == null || gain.concurrency() < 1.1) {
      // The crowd has changed, or did not use the higher limit. Then the higher is the safe one.
      charge(done, 0.25, false);
      nextStep = gain == null ? 2 : 1;
      keepHigher(done);
      return;
    }
    Trial.Verdict verdict = done.judge(gain, urgent);
    charge(
        done,
        Trial.loss(gain),
        gain.likelyThroughput() < 1.1 && !crowd.isMixed() && crowd.hasBystanders());
    nextStep = schedule.follow(done, verdict.limit(), verdict.nextStep());
    boolean healthy = verdict.hasRoom() && !done.wasEngaged();
    if (selective
        && gain.concurrency() >= 1.9
        && crowd.excuseUnaffected(high, low, healthy, 5 + 30 * current.age(), lastTick)) {
      open();
      budget.forgiveLastLoss();
    } else if (healthy || (verdict.hasRoom() && !anyWaits)) {
      open();
    } else if (verdict.limit() != limit) {
      moveTo(verdict.limit());
    }
  }

  /** Books what a trial has cost, and when the next rise is due. */
  private void charge(Trial done, double lossOfFall, boolean putsOffRise) {
    if (!done.isRise()) {
      budget.spend(current.age() * lossOfFall);
    }
    if (done.isRise() && putsOffRise) {
      schedule.riseLater();
    } else if (done.isRise() || !done.wasEngaged()) {
      schedule.riseSoon();
    }
  }

  private void keepHigher(Trial done) {
    if (!done.wasEngaged()) {
      open();
    } else if (done.higher() != limit) {
      moveTo(done.higher());
    }
  }

  private void moveTo(int newLimit) {
    sinceReached = engaged ? sinceReached : 0;
    engaged = true;
    limit = Math.min(ceiling, Math.max(FLOOR, newLimit));
    current = new Measurement(false);
  }

  private void open() {
    if (engaged) {
      engaged = false;
      schedule.forgetTrials();
      trial = null;
      nextStep = 1;
      limit = Math.max(OPEN, 2 * limit);
      current = new Measurement(false);
    }
  }
}
