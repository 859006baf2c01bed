package io.sluice.internal.flow;

import io.sluice.internal.support.Nanos;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The time at which the caller of one request stops caring. A request may run several statements,
 * and they all share its deadline.
 */
public final class Deadline {
  /**
   * For this long after it has begun, a request goes ahead of others. Any longer would starve them.
   */
  private static final long RIGHT_OF_WAY = TimeUnit.SECONDS.toNanos(1);

  private final long at;
  private final long length;

  /** The flow of the first admission that the request got, and when it got that. */
  private @Nullable Flow firstFlow;

  private long begunAt;

  private Deadline(long at, long length) {
    this.at = at;
    this.length = length;
  }

  /** Returns a deadline that far from now, or the outer one if that is earlier. */
  public static Deadline after(Duration timeout, long now, @Nullable Deadline outer) {
    long length = Nanos.of(timeout);
    return outer != null && outer.remaining(now) <= length
        ? outer
        : new Deadline(now + length, length);
  }

  /** Returns how long the caller was willing to wait in all. */
  public long length() {
    return length;
  }

  public long remaining(long now) {
    return at - now;
  }

  /** The work of a request that has begun is lost unless its later statements run in time too. */
  public boolean hasRightOfWay(long now) {
    return hasBegun() && now - begunAt < RIGHT_OF_WAY;
  }

  /** Returns whether the database has already worked for the request. */
  public boolean hasBegun() {
    return firstFlow != null;
  }

  /**
   * Returns how much longer a statement of the request can wait and still finish, by its flow's
   * history. Under overload every statement starts at its last moment, so this leaves a margin for
   * chance and for the request's later statements, of up to half the timeout.
   */
  public long patience(Flow flow, long now) {
    double margin =
        hasBegun()
            ? 0
            : Math.min(length / 2.0, 2 * Math.max(flow.statementTime(), flow.requestTime()));
    return remaining(now) - (long) Math.max(flow.statementTime(), margin);
  }

  public void admitted(Flow flow, long now) {
    if (firstFlow == null) {
      firstFlow = flow;
      begunAt = now;
    }
  }

  /**
   * An admission of the request has ended. Returns the share of the timeout that it has run for.
   */
  public double released(long now) {
    if (firstFlow != null) {
      firstFlow.requestWentOnFor(now - begunAt);
    }
    return (double) (now - begunAt) / Math.max(1, length);
  }
}
