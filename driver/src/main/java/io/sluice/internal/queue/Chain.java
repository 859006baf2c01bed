package io.sluice.internal.queue;

import io.sluice.Priority;
import io.sluice.internal.policy.Policy;
import io.sluice.internal.policy.QueueRef;
import io.sluice.internal.policy.Route;
import io.sluice.internal.policy.match.Request;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A route made ready for the scheduler. It is shared by every statement that takes the route, and
 * remembers its instances, so that an admission looks nothing up.
 */
public final class Chain {
  /** Longer than any wait, and short enough to add to a time without overflow. */
  public static final long FOREVER = Long.MAX_VALUE / 4;

  static final Link[] NO_LINKS = {};

  final Policy policy;
  final Request request;
  final boolean batch;
  final String[] templateIds;
  final String[] instanceKeys;
  private final Route route;
  private final long queueTimeout;
  private final long maxRunTime;

  // Guarded by the scheduler's lock, and valid while its epoch is this one. A chain is published
  // without synchronization, so the defaults must mean "not resolved".
  Link @Nullable [] links;
  long epoch;

  /** The request is the one that was routed, before the rule assigned anything. */
  public Chain(Policy policy, Request request, Route route) {
    this.policy = policy;
    this.request = request;
    this.route = route;
    batch = route.request().priority() == Priority.BATCH;
    List<QueueRef> queues = route.chain();
    templateIds = new String[queues.size()];
    instanceKeys = new String[queues.size()];
    for (int i = 0; i < instanceKeys.length; i++) {
      QueueRef queue = queues.get(i);
      templateIds[i] = queue.spec().id();
      instanceKeys[i] = QueueInstance.key(queue);
    }
    queueTimeout = nanos(route.effectiveQueueTimeout());
    Duration runTime = route.maxRunTime();
    maxRunTime = runTime == null ? FOREVER : nanos(runTime);
  }

  public static long nanos(Duration duration) {
    return duration.toSeconds() >= FOREVER / 1_000_000_000 ? FOREVER : duration.toNanos();
  }

  public Route route() {
    return route;
  }

  /** In nanoseconds; negative if its statements never wait. */
  public long queueTimeout() {
    return queueTimeout;
  }

  /** In nanoseconds, or {@link #FOREVER}. */
  public long maxRunTime() {
    return maxRunTime;
  }

  public boolean hasSameQueues(Chain other) {
    return this == other
        || (Arrays.equals(templateIds, other.templateIds)
            && Arrays.equals(instanceKeys, other.instanceKeys));
  }
}
