package io.sluice.internal.session;

import io.sluice.internal.queue.QueueInstance;
import io.sluice.internal.support.Nanos;
import org.jspecify.annotations.Nullable;

/** One execution's wait for an admission: which thread waits, since when, and for how long. */
final class Wait {
  private final Thread thread = Thread.currentThread();
  private final long startedAt;
  private long limit = Nanos.FOREVER;
  private String limitOption = "";
  private long length;
  private @Nullable QueueInstance queue;

  Wait(long now) {
    startedAt = now;
  }

  Thread thread() {
    return thread;
  }

  long startedAt() {
    return startedAt;
  }

  /** Shortens the longest time that it may last. The option is what a user can raise. */
  void limitTo(long nanos, String option) {
    if (nanos < limit) {
      limit = nanos;
      limitOption = option;
    }
  }

  long limit() {
    return limit;
  }

  String limitOption() {
    return limitOption;
  }

  void end(long now) {
    length = now - startedAt;
  }

  /** Returns how long it lasted, once it has ended. */
  long length() {
    return length;
  }

  /** Returns the instance that held it up, or null if it has only waited to ask a store. */
  @Nullable QueueInstance queue() {
    return queue;
  }

  void setQueue(QueueInstance instance) {
    queue = instance;
  }
}
