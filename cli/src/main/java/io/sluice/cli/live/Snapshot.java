package io.sluice.cli.live;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;

import java.sql.SQLException;
import java.util.List;

/**
 * A set of queues at one moment.
 *
 * @param queues by name, so that none moves between one view and the next
 * @param queries those that hold an admission, then those that wait; the longest first in each
 */
public record Snapshot(List<QueueSnapshot> queues, List<QuerySnapshot> queries) {
  public static final String SHOW_QUEUES = "SLUICE SHOW QUEUES";
  public static final String SHOW_QUERIES = "SLUICE SHOW QUERIES";

  /** Counts of statements, each of which counts once however long its chain. */
  public record Totals(
      long running, long waiting, long idle, long longestWaitMillis, long turnedAway) {}

  public static Snapshot take(Target target) throws SQLException {
    var byTemplate =
        target.run(SHOW_QUEUES).stream().collect(groupingBy(row -> row.text("template")));
    return new Snapshot(
        byTemplate.entrySet().stream()
            .map(template -> QueueSnapshot.of(template.getKey(), template.getValue()))
            .sorted(comparing(QueueSnapshot::name))
            .toList(),
        target.run(SHOW_QUERIES).stream()
            .map(QuerySnapshot::of)
            .sorted(
                comparing(QuerySnapshot::waits)
                    .thenComparing(comparingLong(QuerySnapshot::millis).reversed()))
            .toList());
  }

  public Totals totals() {
    return new Totals(
        count(QuerySnapshot.RUNNING),
        // A statement waits in one queue, and a store lists only some of a very long backlog.
        queues.stream().mapToLong(queue -> queue.load().waiting()).sum(),
        count(QuerySnapshot.IDLE),
        queries.stream()
            .filter(QuerySnapshot::waits)
            .mapToLong(QuerySnapshot::millis)
            .max()
            .orElse(0),
        queues.stream()
            .mapToLong(queue -> queue.total("refused") + queue.total("timed_out"))
            .sum());
  }

  private long count(String state) {
    return queries.stream().filter(query -> query.state().equals(state)).count();
  }
}
