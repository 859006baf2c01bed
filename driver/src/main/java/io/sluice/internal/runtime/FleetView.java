package io.sluice.internal.runtime;

import io.sluice.internal.queue.stats.QueueState;
import io.sluice.internal.queue.stats.WaitTimes;
import io.sluice.internal.session.ExecutionState.Phase;
import io.sluice.internal.store.NameHash;
import io.sluice.internal.store.Store.Counts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Merges this process's queues and statements with those of the other processes that share its
 * store.
 */
final class FleetView {
  private FleetView() {}

  /**
   * Statuses date from different moments, so their slots could add up to more than the limit. For
   * shared queues the store's own counts take their place.
   */
  static List<QueueState> queues(
      List<QueueState> own, Collection<ProcessStatus> others, Map<Long, Counts> counts) {
    Map<List<String>, QueueState> rows = new LinkedHashMap<>();
    for (QueueState queue : own) {
      rows.merge(identity(queue), queue, FleetView::sum);
    }
    for (ProcessStatus status : others) {
      for (QueueState queue : status.queues()) {
        QueueState row = queue.spec().shared() ? counted(queue, 0, 0, queue.limit()) : queue;
        rows.merge(identity(queue), row, FleetView::sum);
      }
    }
    List<QueueState> all = new ArrayList<>();
    for (QueueState row : rows.values()) {
      Counts more = row.key() == null ? null : counts.get(NameHash.of(row.spec().id(), row.key()));
      all.add(
          more == null
              ? row
              : counted(
                  row,
                  row.running() + more.running(),
                  row.waiting() + more.waiting(),
                  row.spec().dynamic() ? more.limit() : row.limit()));
    }
    return all;
  }

  private static List<String> identity(QueueState queue) {
    String id = queue.spec().id();
    return queue.key() == null ? List.of(id) : List.of(id, queue.key());
  }

  private static QueueState counted(QueueState queue, int running, int waiting, int limit) {
    return new QueueState(
        queue.name(),
        queue.key(),
        queue.spec(),
        running,
        waiting,
        limit,
        queue.totals(),
        queue.waits());
  }

  /** Percentiles can't be added, so each is the highest that any process has. */
  private static QueueState sum(QueueState a, QueueState b) {
    return new QueueState(
        a.name(),
        a.key(),
        a.spec(),
        a.running() + b.running(),
        a.waiting() + b.waiting(),
        a.limit(),
        a.totals().copy().addAll(b.totals(), 1),
        new WaitTimes.Percentiles(
            Math.max(a.waits().p50(), b.waits().p50()),
            Math.max(a.waits().p95(), b.waits().p95()),
            Math.max(a.waits().p99(), b.waits().p99())));
  }

  /**
   * Returns the statements of all processes, with each waiter's position counted among them all.
   */
  static List<Query> queries(List<Query> own, Collection<ProcessStatus> others) {
    List<Query> all = new ArrayList<>(own);
    others.forEach(status -> all.addAll(status.queries()));
    all.sort(
        Comparator.<Query, Boolean>comparing(query -> query.phase() == Phase.WAITING)
            .thenComparing(Query::queue)
            .thenComparing(query -> query.request().priority())
            .thenComparingLong(query -> -query.waitedNanos() - query.ranNanos()));
    Map<String, Integer> positions = new HashMap<>();
    all.replaceAll(
        query ->
            query.phase() == Phase.WAITING
                ? query.at(positions.merge(query.queue(), 1, Integer::sum))
                : query);
    return all;
  }
}
