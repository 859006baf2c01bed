package io.sluice.internal.session;

import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.QueueInstance;
import io.sluice.internal.queue.Refusal;
import org.jspecify.annotations.Nullable;

/** The part of a {@link Call} that most never need, kept apart so that those allocate less. */
final class Trouble {
  /** Set where Sluice ends the call. */
  volatile @Nullable Refusal stop;

  /** Set where the caller cancelled it after its admission; the real driver reports that. */
  volatile boolean cancelled;

  /** When the database may next be asked to stop it. */
  long nextInterrupt;

  @Nullable String warning;

  /** The thread that waits; null if it never did. */
  @Nullable Thread waiter;

  /** The first instance that had no slot for it. */
  @Nullable QueueInstance queuedAt;

  long arrivedAt;
  long waited;

  /** How long after its arrival the wait ends, and the option that says so. */
  long waitLimit = Chain.FOREVER;

  String waitOption = "";

  /** Tells a call that waited behind another on its own connection to try again. */
  boolean retry;

  /** A dry run has noted that it ran too long. */
  boolean overran;

  void limitWait(long nanos, String option) {
    if (nanos < waitLimit) {
      waitLimit = nanos;
      waitOption = option;
    }
  }

  void check() throws Refusal {
    Refusal refusal = stop;
    if (refusal != null) {
      throw refusal;
    }
    if (cancelled) {
      throw Messages.cancelled("Statement.cancel was called");
    }
  }
}
