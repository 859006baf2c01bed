package io.sluice.internal.limit;

import io.sluice.internal.flow.Flow;

/** What one dynamic limit knows of one flow in its queue. Times are in seconds. */
final class FlowLoad {
  /** A first statement is late if it takes this many times its best, and some milliseconds more. */
  private static final double LATE_FACTOR = 4;

  private static final double LATE_MARGIN = 0.004;
  private static final double STALL_FACTOR = 8;
  private static final double KEPT_PER_TICK = 0.6;
  private static final double SHORTEST_MEMORY = 0.1;

  private final Flow flow;
  private int running;
  private long progressAt;
  private double latency;

  /** The most admissions a second that it has ended of late. */
  private double peakRate;

  private long endingsAtTick;

  /** The part of the latency in which the database has nothing to do for an admission. */
  private double idle;

  // Recent first statements, and how many of them were late. Both fade with each tick.
  private double statements;
  private double lateStatements;

  /**
   * After a limit has only slowed the flow down, it is left alone until then, or until it changes.
   */
  private long excusedUntil;

  private double excusedLatency;

  // The admissions a second that it ended when a trial last began, and how it has kept up since.
  private double expectedRate;
  private double expectedEndings;
  private int endings;

  FlowLoad(Flow flow) {
    this.flow = flow;
    endingsAtTick = flow.endings();
  }

  int running() {
    return running;
  }

  void started(long now) {
    if (running++ == 0) {
      progressAt = now;
    }
  }

  void ended(Limit.Sample sample, long now) {
    if (sample.held() >= 0) {
      // Each admission weighs as much as the slot time that it used, since long ones hold the
      // slots.
      double held = Math.max(1, sample.held()) / 1e9;
      double weight = held / Math.max(latency, SHORTEST_MEMORY) / running;
      double sparse = Math.min(0.25, (now - progressAt) / 1e9 / Math.max(latency, SHORTEST_MEMORY));
      weight = latency == 0 ? 1 : Math.min(0.5, Math.max(weight, sparse));
      latency += weight * (held - latency);
      idle += weight * (sample.idle() / 1e9 - idle);
    }
    running--;
    endings++;
    progressAt = now;
    if (sample.statement() >= 0 && best() > 0) {
      statements++;
      lateStatements += isLate(sample.statement() / 1e9) ? 1 : 0;
    }
  }

  /** Takes its present throughput for what it should keep under another limit. */
  void expectPresentRate(long now) {
    expectedRate = running == 0 ? 0 : running / Math.max(latency(now), 1e-6);
    expectedEndings = 0;
    endings = 0;
  }

  /** Lets time pass, and returns whether its throughput has all but stopped. */
  boolean hasStalled(double elapsed) {
    expectedEndings += elapsed * expectedRate;
    if (expectedEndings < Math.max(2 * STALL_FACTOR, running)) {
      return false;
    }
    boolean stalled = endings * STALL_FACTOR < expectedEndings;
    expectedEndings = 0;
    endings = 0;
    return stalled;
  }

  double peakRate() {
    return peakRate;
  }

  void tick(double elapsed) {
    peakRate =
        Math.max(
            KEPT_PER_TICK * peakRate,
            (flow.endings() - endingsAtTick) / Math.max(elapsed, SHORTEST_MEMORY));
    endingsAtTick = flow.endings();
    statements *= KEPT_PER_TICK;
    lateStatements *= KEPT_PER_TICK;
  }

  /** Returns how long its admissions take, counting those that still run. */
  double latency(long now) {
    return running > 0 ? Math.max(latency, (now - progressAt) / 1e9) : latency;
  }

  /** Returns how long its admissions have taken of late, or 0 if none has ended. */
  double pastLatency() {
    return latency;
  }

  /** Returns whether its admissions spend much of their time outside the database. */
  boolean isOftenIdle() {
    return idle > latency / 4;
  }

  boolean hasEndedAny() {
    return latency > 0;
  }

  /** Returns how long its first statement takes in a database that has room, or 0 if unknown. */
  double best() {
    return flow.bestStatementTime() / 1e9;
  }

  /** Returns whether its statements take far longer than they can. */
  boolean isSlowed(long now) {
    return best() > 0
        && Math.max(flow.statementTime() / 1e9, running > 0 ? (now - progressAt) / 1e9 : 0)
            > LATE_FACTOR * best();
  }

  double statements() {
    return statements;
  }

  double lateStatements() {
    return lateStatements;
  }

  double idleFor(long now) {
    return running > 0 ? 0 : (now - progressAt) / 1e9;
  }

  void excuse(double seconds, long now) {
    excusedUntil = now + (long) (seconds * 1e9);
    excusedLatency = latency;
  }

  boolean isExcused(long now) {
    return excusedLatency > 0 && now - excusedUntil < 0 && latency < 8 * excusedLatency;
  }

  private boolean isLate(double seconds) {
    return seconds > LATE_FACTOR * best() + LATE_MARGIN;
  }
}
