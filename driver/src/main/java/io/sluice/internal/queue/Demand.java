package io.sluice.internal.queue;

import io.sluice.internal.policy.QueueSpec;
import java.util.List;

/**
 * What this process has and wants in a shared instance. Times are in nanoseconds.
 *
 * @param newcomers how many of the places are not yet known to exist
 * @param still for how long no slot has changed hands
 * @param needed the most interactive work that has run lately
 * @param bound the fewest waiters, over all processes, at which a newcomer may be refused
 * @param wants the next waiters; interactive ones first, in their order
 */
public record Demand(
    QueueSpec spec,
    int limit,
    int running,
    int waiting,
    int places,
    int newcomers,
    long maxPlaces,
    long still,
    int needed,
    int bound,
    Rate rate,
    List<Want> wants,
    List<Project> projects,
    List<Partition> partitions) {

  /**
   * One waiter.
   *
   * @param ticket names this one wait of the admission
   * @param starved whether it is batch work that has waited long enough to go first
   * @param early whether it still waits at an earlier queue. Asking ahead lets a statement that
   *     finds room get its whole chain in one call
   */
  public record Want(
      Admission admission,
      long ticket,
      long waited,
      String project,
      String partition,
      int weight,
      boolean batch,
      boolean starved,
      boolean early) {

    /** Whether the admission is still in that wait. */
    public boolean isCurrent() {
      return admission.isWaiting() && admission.arrival == ticket;
    }
  }

  /** A project's use of the instance, where projects are told apart. */
  public record Project(
      String name, int weight, int running, int batchRunning, int waiting, int batchWaiting) {}

  /** A partition that runs something in a fair queue. */
  public record Partition(String project, String name, int running) {}

  /**
   * The instance's rate, and what counts against it.
   *
   * @param reserved admissions that count against it, and have not started
   * @param starts those that have, oldest first
   */
  public record Rate(int limit, long period, int reserved, List<Starts> starts) {
    static final Rate NONE = new Rate(0, 0, 0, List.of());
  }

  /** Admissions that count against the rate for so much longer. */
  public record Starts(long lasts, int count) {}
}
