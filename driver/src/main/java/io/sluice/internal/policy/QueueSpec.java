package io.sluice.internal.policy;

import io.sluice.internal.policy.match.NameTemplate;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A queue as the policy defines it. It has one instance for each expanded name and partition.
 *
 * @param name the template as written, a reservation's name, or {@link #ON_DEMAND_NAME}
 * @param maxConcurrent the slots, or a dynamic queue's ceiling, where 0 is none
 * @param maxQueued how many statements may wait, or {@link #UNSET}
 * @param shared whether the limit holds over all processes of a store
 * @param rank its position in one order of all queues that every chain follows
 */
public record QueueSpec(
    String name,
    Kind kind,
    int maxConcurrent,
    int maxQueued,
    boolean partitioned,
    boolean fair,
    boolean dynamic,
    @Nullable Rate rate,
    boolean shared,
    boolean paused,
    int rank) {

  /** The {@code maxQueued} of a queue whose policy doesn't give one. */
  public static final int UNSET = -1;

  /** The {@code maxQueued} of the default policy's queue, which refuses nothing for its number. */
  public static final int UNBOUNDED = Integer.MAX_VALUE;

  /** The bound that an unset {@code maxQueued} stands for, in a queue that needs one. */
  public static final int DEFAULT_MAX_QUEUED = 1000;

  static final String ON_DEMAND_PREFIX = "on-demand.";

  /** The queue of each project that has no reservation. */
  public static final String ON_DEMAND_NAME = ON_DEMAND_PREFIX + "${PROJECT}";

  /** Where in the policy a queue comes from. */
  public enum Kind {
    QUEUE("queue:"),
    RESERVATION("reservation:"),
    ON_DEMAND("on-demand:");

    private final String prefix;

    Kind(String prefix) {
      this.prefix = prefix;
    }

    /** Returns the id of this kind's queue of that name. */
    public String id(String name) {
      return prefix + name;
    }
  }

  /** At most {@code limit} admissions in any {@code period}. */
  public record Rate(int limit, Duration period) {}

  /** Returns a key that is unique across kinds and the same after a reload. */
  public String id() {
    return kind.id(name);
  }

  /** Returns whether it can have more than one instance. */
  public boolean isTemplate() {
    return partitioned || (kind != Kind.RESERVATION && NameTemplate.hasVariable(name, 0));
  }

  static QueueSpec reservation(String name, int target, boolean shared) {
    return dynamic(name, Kind.RESERVATION, target, shared);
  }

  static QueueSpec dynamic(String name, Kind kind, int ceiling, boolean shared) {
    boolean fair = kind != Kind.ON_DEMAND;
    return new QueueSpec(name, kind, ceiling, UNSET, false, fair, true, null, shared, false, 0);
  }

  QueueSpec with(int maxConcurrent, boolean paused, int rank) {
    return new QueueSpec(
        name,
        kind,
        maxConcurrent,
        maxQueued,
        partitioned,
        fair,
        dynamic,
        rate,
        shared,
        paused,
        rank);
  }
}
