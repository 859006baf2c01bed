package io.sluice.internal.session;

import io.sluice.internal.queue.Refusal;
import org.jspecify.annotations.Nullable;

/** A request to end an execution early, made by Sluice or by the caller's {@code cancel}. */
final class Stop {
  private volatile @Nullable Refusal reason;
  private volatile boolean cancelledByCaller;
  private long nextAttempt;

  /** Returns why Sluice ends the execution, or null if only the caller does. */
  @Nullable Refusal reason() {
    return reason;
  }

  void setReason(Refusal refusal) {
    reason = refusal;
  }

  void withdraw() {
    reason = null;
  }

  boolean isCancelledByCaller() {
    return cancelledByCaller;
  }

  void markCancelledByCaller() {
    cancelledByCaller = true;
  }

  /** Returns whether the database may be asked, or asked again, to stop the execution. */
  boolean isAttemptDue(long now) {
    return now - nextAttempt >= 0;
  }

  void attemptAgainAt(long time) {
    nextAttempt = time;
  }

  void check() throws Refusal {
    Refusal refusal = reason;
    if (refusal != null) {
      throw refusal;
    } else if (cancelledByCaller) {
      throw Messages.cancelled("Statement.cancel was called");
    }
  }
}
