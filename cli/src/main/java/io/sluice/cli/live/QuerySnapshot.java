package io.sluice.cli.live;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A statement that waits or holds an admission.
 *
 * @param position in its queue, from 1; 0 unless it waits
 * @param millis how long it has waited, or else how long it has held its admission
 * @param cancellable whether the viewer may cancel it, and so also see its SQL
 */
public record QuerySnapshot(
    String id,
    String state,
    long position,
    long millis,
    String queue,
    String chain,
    String user,
    String source,
    String project,
    String priority,
    String process,
    String sql,
    boolean cancellable) {

  public static final String RUNNING = "RUNNING";
  public static final String WAITING = "WAITING";
  public static final String IDLE = "IDLE";

  static QuerySnapshot of(Row row) {
    String state = row.text("state");
    return new QuerySnapshot(
        row.text("id"),
        state,
        row.count("position"),
        row.count(state.equals(WAITING) ? "waited_ms" : "ran_ms"),
        row.text("queue"),
        row.text("chain"),
        row.text("user"),
        row.text("source"),
        row.text("project"),
        row.text("priority"),
        row.text("process"),
        row.text("sql"),
        row.values().get("sql") != null);
  }

  /** Returns the first holders and the first waiters, so that neither group hides the other. */
  public static List<QuerySnapshot> firstOfEachState(List<QuerySnapshot> queries, int most) {
    List<QuerySnapshot> waiters = queries.stream().filter(QuerySnapshot::waits).toList();
    int holders = Math.max(most / 2, most - waiters.size());
    return Stream.concat(
            queries.stream().filter(query -> !query.waits()).limit(holders), waiters.stream())
        .limit(most)
        .toList();
  }

  public boolean waits() {
    return state.equals(WAITING);
  }

  /** Returns whether any of its texts passes the test. */
  public boolean mentions(Predicate<String> test) {
    return Stream.of(state, chain, user, source, project, priority, process, sql).anyMatch(test);
  }
}
