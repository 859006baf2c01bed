package io.sluice.internal.store;

import io.sluice.internal.policy.QueueSpec;
import io.sluice.internal.queue.QueueInstance;
import io.sluice.internal.queue.RateWindow;
import io.sluice.internal.queue.order.Share;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What this process has and asks for in a shared instance. Times are in nanoseconds.
 *
 * @param unconfirmed how many of the places the store has yet to confirm
 * @param interactivePeak the most interactive work that has run lately
 * @param bound the fewest waiters, over all processes, at which an unconfirmed one may be refused
 * @param requests the next waiters: interactive ones first, each kind in its order
 */
public record Demand(
    QueueSpec spec,
    int limit,
    int running,
    int waiting,
    int places,
    int unconfirmed,
    long maxPlaces,
    long sinceMoved,
    int interactivePeak,
    int bound,
    Rate rate,
    List<SlotRequest> requests,
    List<Project> projects,
    List<Partition> partitions) {

  /** The store is told of starts in this many groups at most, each as young as its youngest. */
  private static final int MAX_START_GROUPS = 64;

  /** A project's use of the instance, where projects are told apart. */
  public record Project(
      String name, int weight, int running, int batchRunning, int waiting, int batchWaiting) {}

  /** A partition that runs something in a fair queue. */
  public record Partition(String project, String name, int running) {}

  /**
   * The instance's rate, and what counts against it.
   *
   * @param reserved the admissions that count against it and have not started
   * @param starts those that have started, oldest first
   */
  public record Rate(int limit, long period, int reserved, List<Starts> starts) {
    static final Rate NONE = new Rate(0, 0, 0, List.of());
  }

  /** Admissions that count against the rate for this much longer. */
  public record Starts(long lasts, int count) {}

  static Demand of(
      QueueInstance instance, int limit, UnconfirmedWaiters.Tally unconfirmed, long now) {
    List<Project> projects = new ArrayList<>();
    List<Partition> partitions = new ArrayList<>();
    for (Share project : instance.room().root().children()) {
      if (project.users() > 0) {
        projects.add(
            new Project(
                project.name(),
                project.weight(),
                project.running(),
                project.batchRunning(),
                project.waiting(false),
                project.waiting(true)));
      }
      for (Share partition : project.children()) {
        if (partition.running() > 0) {
          partitions.add(new Partition(project.name(), partition.name(), partition.running()));
        }
      }
    }
    return new Demand(
        instance.spec(),
        limit,
        instance.running(),
        instance.waiting(),
        instance.places(),
        unconfirmed.places(),
        instance.maxPlaces(),
        instance.sinceMoved(),
        instance.room().interactivePeak(now),
        unconfirmed.bound(),
        rate(instance.rate(), now),
        instance.spec().paused() ? List.of() : SlotRequest.of(instance, unconfirmed.early(), now),
        projects,
        partitions);
  }

  /** Returns the demand of an instance that a reload has stopped sharing. */
  static Demand none(QueueSpec spec, int limit) {
    return new Demand(
        spec, limit, 0, 0, 0, 0, 0, 0, 0, 0, Rate.NONE, List.of(), List.of(), List.of());
  }

  private static Rate rate(@Nullable RateWindow window, long now) {
    if (window == null) {
      return Rate.NONE;
    }
    List<Starts> groups = new ArrayList<>();
    int started = window.started(now);
    int groupSize = (started + MAX_START_GROUPS - 1) / MAX_START_GROUPS;
    for (int from = 0; from < started; from += groupSize) {
      int count = Math.min(groupSize, started - from);
      groups.add(new Starts(window.expiry(from + count - 1) - now, count));
    }
    return new Rate(window.limit(), window.period(), window.reserved(), groups);
  }
}
