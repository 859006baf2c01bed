package io.sluice.internal.session;

import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Refusal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The limits on a call's time once it runs. */
final class Deadlines {
  private Deadlines() {}

  /** Whether the call's start must be known exactly. */
  static boolean applyTo(Call call) {
    return call.chain != null && call.chain.maxRunTime() != Chain.FOREVER;
  }

  /**
   * The refusal for a call that has run out of time. {@code maxRunTime} spans its results, where
   * many drivers do the work. The caller's timeout is the real driver's to enforce, but after a
   * wait that would come too late.
   */
  static @Nullable Refusal passed(Call call, boolean enforce, long now) {
    if (enforce && ranTooLong(call, now)) {
      return Messages.ranTooLong(Objects.requireNonNull(call.chain));
    }
    Trouble trouble = call.trouble;
    if (trouble != null
        && trouble.waiter != null
        && call.state() == Call.EXECUTING
        && now - trouble.arrivedAt >= call.timeout()) {
      return Messages.queryTimeout(call);
    }
    return null;
  }

  static boolean ranTooLong(Call call, long now) {
    return call.chain != null
        && call.isStoppable()
        && now - call.startedAt >= call.chain.maxRunTime();
  }
}
