package io.sluice.internal.store;

import io.sluice.internal.policy.QueueSpec;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.QueueInstance;
import io.sluice.internal.support.Nanos;
import java.util.Map;

/**
 * What the other processes have in a shared instance.
 *
 * @param sinceMoved the nanoseconds since a slot last changed hands there
 * @param overRate whether all processes together have used up its rate; known only if one waits
 * @param byProject waiters by {@link NameHash}; known only once there are as many as {@link
 *     Demand#bound}
 */
public record RemoteUsage(
    int held,
    int waiting,
    int places,
    long sinceMoved,
    boolean overRate,
    Map<Long, Waiters> byProject) {

  static final RemoteUsage NONE = new RemoteUsage(0, 0, 0, Nanos.FOREVER, false, Map.of());

  /** One project's waiters. */
  public record Waiters(int interactive, int batch) {}

  /** Returns the waiters elsewhere that {@link QueueInstance#waitersLike} would count. */
  int waitersLike(QueueSpec spec, Chain chain) {
    Waiters project =
        byProject.getOrDefault(NameHash.of(chain.route().request().project()), new Waiters(0, 0));
    if (spec.kind() == QueueSpec.Kind.QUEUE) {
      return spec.fair() ? project.interactive + project.batch : waiting;
    } else if (chain.isBatch()) {
      return project.batch;
    }
    return spec.fair() ? project.interactive : waiting - project.batch;
  }
}
