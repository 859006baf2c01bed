package io.sluice.cli.dashboard;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import io.sluice.cli.live.QuerySnapshot;
import io.sluice.cli.live.QueueSnapshot;
import io.sluice.cli.live.QueueSnapshot.Load;
import io.sluice.cli.live.Snapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An immutable record of the latest snapshot, and of the earlier figures that the charts draw. */
record History(Snapshot latest, List<Sample> samples) {
  static final History EMPTY = new History(new Snapshot(List.of(), List.of()), List.of());

  private static final int SAMPLES = 300;
  private static final int QUEUES = 200;

  /** A project's share is averaged over this many samples, since one alone is too noisy. */
  private static final int SHARE_SAMPLES = 30;

  /** The figures of one snapshot. {@code slots} counts the admissions that each project held. */
  record Sample(Instant time, Map<String, Load> loads, Map<String, Long> slots) {}

  History plus(Instant time, Snapshot snapshot) {
    var sample =
        new Sample(
            time,
            QueueSnapshot.busiest(snapshot.queues(), QUEUES).stream()
                .collect(toMap(QueueSnapshot::name, QueueSnapshot::load)),
            snapshot.queries().stream()
                .filter(query -> !query.waits())
                .collect(groupingBy(QuerySnapshot::project, counting())));
    List<Sample> kept = new ArrayList<>(last(SAMPLES - 1));
    kept.add(sample);
    return new History(snapshot, kept);
  }

  /** Returns each sample's time, in seconds since the epoch. */
  List<Double> times() {
    return samples.stream().map(sample -> sample.time.toEpochMilli() / 1000.0).toList();
  }

  /** Returns the queue's load in each sample, with null where it was not recorded. */
  List<@Nullable Load> loads(String queue) {
    return samples.stream().<@Nullable Load>map(sample -> sample.loads.get(queue)).toList();
  }

  /** Each project's part, from 0 to 1, of the admissions held lately. */
  Map<String, Double> shares() {
    Map<String, Double> shares = new HashMap<>();
    for (Sample sample : last(SHARE_SAMPLES)) {
      sample.slots.forEach((project, slots) -> shares.merge(project, (double) slots, Double::sum));
    }
    double total = shares.values().stream().mapToDouble(Double::doubleValue).sum();
    shares.replaceAll((project, slots) -> slots / total);
    return shares;
  }

  private List<Sample> last(int count) {
    return samples.subList(Math.max(0, samples.size() - count), samples.size());
  }
}
