package io.sluice.cli.live;

import static java.util.Comparator.comparingLong;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * A queue of the policy, summed over its instances.
 *
 * @param instances those in use, busiest first; none unless the queue is a template
 * @param totals what has been counted since the queues started, by column
 */
public record QueueSnapshot(
    String name, Load load, boolean paused, List<Instance> instances, Map<String, Long> totals) {

  private static final List<String> TOTALS =
      List.of(
          "admitted",
          "refused",
          "timed_out",
          "cancelled",
          "overdrafts",
          "would_wait",
          "would_refuse");

  private static final Comparator<Instance> BUSIEST_FIRST =
      comparingLong(Instance::waiting)
          .thenComparingLong(Instance::running)
          .reversed()
          .thenComparing(Instance::name);

  /** The figures that are drawn over time. Percentiles are of waits, in milliseconds. */
  public record Load(long running, long waiting, long limit, double p50, double p95, double p99) {}

  /** One expansion of a template's name, or one partition. */
  public record Instance(String name, long running, long waiting, long limit) {}

  /** Sums the rows of {@code SHOW QUEUES} that have this template. */
  static QueueSnapshot of(String template, List<Row> rows) {
    // A row under a template's own name has the totals of instances that are gone, and no slots.
    List<Instance> instances =
        rows.stream()
            .filter(row -> !row.text("queue").equals(template))
            .map(QueueSnapshot::instance)
            .sorted(BUSIEST_FIRST)
            .toList();
    Row any = rows.get(0);
    var load =
        new Load(
            sum(rows, row -> row.count("running")),
            sum(rows, row -> row.count("waiting")),
            instances.isEmpty() ? any.count("max_concurrent") : sum(instances, Instance::limit),
            any.number("wait_p50_ms"),
            any.number("wait_p95_ms"),
            any.number("wait_p99_ms"));
    var totals = new LinkedHashMap<String, Long>();
    TOTALS.forEach(column -> totals.put(column, sum(rows, row -> row.count(column))));
    return new QueueSnapshot(
        template, load, Boolean.parseBoolean(any.text("paused")), instances, totals);
  }

  /** Returns the {@code most} busiest queues, sorted by name. */
  public static List<QueueSnapshot> busiest(List<QueueSnapshot> queues, int most) {
    return queues.stream()
        .sorted(
            Comparator.<QueueSnapshot>comparingLong(queue -> queue.load.waiting)
                .thenComparingLong(queue -> queue.load.running)
                .thenComparingLong(queue -> queue.total("admitted"))
                .reversed())
        .limit(most)
        .sorted(Comparator.comparing(QueueSnapshot::name))
        .toList();
  }

  public long total(String column) {
    return totals.getOrDefault(column, 0L);
  }

  private static Instance instance(Row row) {
    return new Instance(
        row.text("queue"), row.count("running"), row.count("waiting"), row.count("max_concurrent"));
  }

  private static <T> long sum(List<T> items, ToLongFunction<T> value) {
    return items.stream().mapToLong(value).sum();
  }
}
