package io.sluice.internal.queue;

import java.util.function.Supplier;

/**
 * Why a statement does not run, or does not go on. The message starts with the reason.
 *
 * <p>A refusal is often made under the scheduler's lock, and by another thread than the one that it
 * stops. So it has no stack trace, and its message can be put together when it is read.
 */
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
  private final transient Supplier<String> detail;

  public Refusal(Reason reason, String detail) {
    this(reason, () -> detail);
  }

  public Refusal(Reason reason, Supplier<String> detail) {
    super(null, null, false, false);
    this.reason = reason;
    this.detail = detail;
  }

  public Reason reason() {
    return reason;
  }

  /** Returns the message without the reason. */
  public String detail() {
    return detail.get();
  }

  @Override
  public String getMessage() {
    return reason + ": " + detail();
  }
}
