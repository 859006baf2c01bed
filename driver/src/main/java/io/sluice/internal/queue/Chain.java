package io.sluice.internal.queue;

import io.sluice.Priority;
import io.sluice.internal.flow.FlowTable;
import io.sluice.internal.policy.Policy;
import io.sluice.internal.policy.QueueRef;
import io.sluice.internal.policy.Route;
import io.sluice.internal.support.Nanos;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A route made ready for the scheduler. Every statement that takes the route shares one chain,
 * which remembers its instances so that an admission looks nothing up.
 */
public final class Chain {
  /** Routes one statement by the policy that is now in force. That may parse its SQL. */
  public interface Source {
    /** Never called under the scheduler's lock. */
    Chain route() throws Refusal;
  }

  private final Policy policy;
  private final Route route;
  private final boolean batch;
  private final String[] templateIds;
  private final String[] instanceKeys;
  private final long flowSeed;
  private final long queueTimeout;
  private final long maxRunTime;

  // These two are guarded by the scheduler's lock. A chain is published without synchronization,
  // so their default values must mean that nothing is remembered.
  private Link @Nullable [] links;
  private long generation;

  public Chain(Policy policy, Route route) {
    this.policy = policy;
    this.route = route;
    batch = route.request().priority() == Priority.BATCH;
    List<QueueRef> queues = route.chain();
    templateIds = new String[queues.size()];
    instanceKeys = new String[queues.size()];
    for (int i = 0; i < instanceKeys.length; i++) {
      QueueRef queue = queues.get(i);
      templateIds[i] = queue.spec().id();
      // The length keeps keys apart, whatever characters the name and the partition hold.
      instanceKeys[i] =
          queue.spec().partitioned()
              ? queue.name().length() + ":" + queue.name() + queue.partition()
              : queue.name();
    }
    flowSeed =
        FlowTable.seed(
            route.request().project(), route.request().partition(), route.request().source());
    queueTimeout = Nanos.of(route.effectiveQueueTimeout());
    Duration runTime = route.maxRunTime();
    maxRunTime = runTime == null ? Nanos.FOREVER : Nanos.of(runTime);
  }

  public Route route() {
    return route;
  }

  public boolean isRoutedBy(Policy other) {
    return policy == other;
  }

  /** Returns why the policy does not let its statements run, or null if it does. */
  public @Nullable Refusal rejection() {
    String rejection = route.rejection();
    return rejection == null ? null : new Refusal(Refusal.Reason.QUERY_REJECTED, rejection);
  }

  public boolean isBatch() {
    return batch;
  }

  /** Returns the nanoseconds that its statements may wait, or a negative number if they may not. */
  public long queueTimeout() {
    return queueTimeout;
  }

  /** Returns the nanoseconds that its statements may run, or {@link Nanos#FOREVER}. */
  public long maxRunTime() {
    return maxRunTime;
  }

  public boolean hasSameQueues(Chain other) {
    return this == other
        || (Arrays.equals(templateIds, other.templateIds)
            && Arrays.equals(instanceKeys, other.instanceKeys));
  }

  long flowSeed() {
    return flowSeed;
  }

  String instanceKey(int index) {
    return instanceKeys[index];
  }

  Link @Nullable [] rememberedLinks(long currentGeneration) {
    return generation == currentGeneration ? links : null;
  }

  void rememberLinks(Link[] newLinks, long currentGeneration) {
    links = newLinks;
    generation = currentGeneration;
  }
}
