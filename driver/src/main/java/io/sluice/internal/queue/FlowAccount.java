package io.sluice.internal.queue;

import io.sluice.internal.flow.Deadline;
import io.sluice.internal.flow.Flow;
import io.sluice.internal.limit.Limit;
import io.sluice.internal.support.CachedClock;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Ties one admission to its flow and its deadline, and times it for them. It is used again and
 * again.
 */
public final class FlowAccount {
  private @Nullable Flow flow;

  private @Nullable Flow group;
  private @Nullable Deadline deadline;
  private boolean timed;
  private boolean started;
  private long startedAt;
  private long statementNanos;
  private boolean awaitsStatement;
  private boolean idle;
  private long idleSince;
  private long idleNanos;
  private double charge;
  private Limit.@Nullable Sample sample;

  FlowAccount() {}

  /** Returns whether the statement that is about to run should be timed. */
  public boolean wantsStatementTime() {
    return awaitsStatement;
  }

  /** The admission's first statement has returned. Its time is negative if it failed. */
  public void statementEnded(long nanos) {
    if (awaitsStatement && nanos >= 0) {
      statementNanos = nanos;
      flow().statementEnded(nanos);
    }
    awaitsStatement = false;
  }

  /** Says whether the admission is held with no statement executing and no result open. */
  public void setIdle(boolean isIdle, CachedClock clock) {
    if (timed && started && idle != isIdle) {
      long now = clock.read();
      idleNanos += idle ? now - idleSince : 0;
      idleSince = now;
      idle = isIdle;
    }
  }

  Flow flow() {
    return Objects.requireNonNull(flow);
  }

  /** Returns the flow's {@linkplain Flow#group group} when the admission arrived. */
  Flow group() {
    return Objects.requireNonNull(group);
  }

  @Nullable Deadline deadline() {
    return deadline;
  }

  void open(Flow newFlow, @Nullable Deadline newDeadline) {
    // Storing a reference costs a memory barrier in most collectors, and these rarely change.
    if (flow != newFlow || group != newFlow.group() || deadline != newDeadline) {
      group = newFlow.group();
      flow = newFlow;

      deadline = newDeadline;
    }
    timed = newFlow.takeSample() || newDeadline != null;
  }

  boolean isTimed() {
    return timed;
  }

  void requireTiming() {
    timed = true;
  }

  void start(CachedClock clock) {
    started = true;
    startedAt = timed ? clock.read() : clock.now();
    statementNanos = -1;
    idleNanos = 0;
    awaitsStatement = timed;
    flow().started(startedAt);
    if (group != flow) {
      group().started(startedAt);
    }
    if (deadline != null) {
      deadline.admitted(flow(), startedAt);
    }
  }

  /** The admission is released. Call this before its slots are freed. */
  void close(CachedClock clock) {
    awaitsStatement = false;
    setIdle(false, clock);
    long now = timed ? clock.read() : clock.now();
    long held = timed && started ? now - startedAt : -1;
    charge = started ? flow().ended(held, now) : 0;

    if (started && group != flow) {
      group().ended(held, now);
    }
    if (timed) {
      double spent = started && deadline != null ? deadline.released(now) : -1;
      sample = new Limit.Sample(held, idleNanos, started ? statementNanos : -1, spent);
    }
    started = false;
  }

  /** Returns the slot time that the released admission has used. */
  double charge() {
    return charge;
  }

  /** Returns the timings of the released admission, which must have been timed. */
  Limit.Sample sample() {
    return Objects.requireNonNull(sample);
  }
}
