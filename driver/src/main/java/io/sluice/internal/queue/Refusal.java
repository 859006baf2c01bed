package io.sluice.internal.queue;

/** Why a statement does not run, or does not go on. The message starts with the reason. */
public final class Refusal extends Exception {
  /** The reasons that users see and match on. */
  public enum Reason {
    QUERY_QUEUE_FULL,
    ADMISSION_DENIED,
    QUEUE_TIMEOUT,
    RUN_TIMEOUT,
    QUERY_CANCELLED,
    QUERY_REJECTED,
    INVALID_CONFIG
  }

  private final Reason reason;

  /** Has no stack trace: it is often made under the lock, and by another thread than it ends. */
  public Refusal(Reason reason, String detail) {
    super(reason + ": " + detail, null, false, false);
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }
}
