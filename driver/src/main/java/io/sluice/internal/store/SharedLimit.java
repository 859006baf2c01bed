package io.sluice.internal.store;

import io.sluice.internal.limit.Limit;
import io.sluice.internal.policy.QueueSpec;
import io.sluice.internal.queue.QueueInstance;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The limit of a shared instance. A fixed limit is the same in every process. A dynamic one is set
 * by the process that has used the most slots lately, and the others follow it.
 */
final class SharedLimit {
  private static final double USE_DECAY_PER_TICK = 0.9;
  private static final double LOAD_MEMORY_NANOS = 2e9;
  private static final long LATELY = TimeUnit.SECONDS.toNanos(1);

  private final QueueInstance instance;

  /** The value that another process has set, or 0 while this one sets it. */
  private int followed;

  /** Whether this process has been chosen over another one to set it. */
  private boolean leads;

  /** The slots that this process has used, averaged over the last seconds. */
  private double load;

  // The slots in use over the last ticks.
  private double usedHere;
  private double usedAnywhere;

  SharedLimit(QueueInstance instance) {
    this.instance = instance;
  }

  /** Returns the limit for all processes together, given the instance's own. */
  int whole(int own) {
    QueueSpec spec = instance.spec();
    if (followed == 0 || !spec.dynamic()) {
      return own;
    }
    return spec.maxConcurrent() == 0 ? followed : Math.min(followed, spec.maxConcurrent());
  }

  /** Returns this process's bid to set the limit. The highest bid wins. */
  float bid(int running, long sinceLastBid) {
    load += (running - load) * Math.min(1, sinceLastBid / LOAD_MEMORY_NANOS);
    // A head start keeps the limit with one process for long enough to try out another value.
    return (float) (leads ? 2 * load + 1 : load);
  }

  void hear(SyncReply.Answer answer, long now) {
    leads = answer.setsLimit() && (leads || answer.remote().places() > 0);
    if (answer.setsLimit() && followed != 0) {
      instance.ownLimit().adopt(followed, now);
    }
    followed = answer.setsLimit() || !instance.spec().dynamic() ? 0 : answer.limit();
  }

  /** The process that sets a dynamic limit takes its own statements for a sample of all. */
  Limit.@Nullable Load load(int running, int waiting, RemoteUsage remote) {
    usedHere = USE_DECAY_PER_TICK * usedHere + running;
    usedAnywhere = USE_DECAY_PER_TICK * usedAnywhere + running + remote.held();
    return followed != 0
        ? null
        : new Limit.Load(
            running + remote.held(),
            waiting + remote.waiting(),
            Math.min(1, Math.max(1, usedHere) / usedAnywhere),
            remote.sinceMoved() < LATELY);
  }
}
