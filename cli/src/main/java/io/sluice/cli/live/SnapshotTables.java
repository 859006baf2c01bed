package io.sluice.cli.live;

import static io.sluice.cli.text.Numbers.count;

import io.sluice.cli.live.QueueSnapshot.Instance;
import io.sluice.cli.live.QueueSnapshot.Load;
import io.sluice.cli.text.Numbers;
import io.sluice.cli.text.Style;
import io.sluice.cli.text.TextTable;
import java.util.List;
import org.jline.utils.AttributedString;

/** Formats a snapshot as tables for a terminal. */
public final class SnapshotTables {
  private static final int METER_WIDTH = 10;
  private static final int COUNTS_WIDTH = METER_WIDTH + "    RUNNING  LIMIT  WAITING".length();
  private static final int LEAST_NAME_WIDTH = 16;

  private SnapshotTables() {}

  public static AttributedString totals(Snapshot.Totals totals) {
    return Style.join(
        Style.GOOD.of(count(totals.running()) + " running"),
        "  ",
        (totals.waiting() > 0 ? Style.WARNING : Style.PLAIN)
            .of(count(totals.waiting()) + " waiting"),
        totals.waiting() > 0
            ? " (longest " + Numbers.millis((double) totals.longestWaitMillis()) + ")"
            : "",
        "  " + count(totals.idle()) + " idle");
  }

  /** Lists the queues, each with at most the given number of its instances. */
  public static List<AttributedString> queues(List<QueueSnapshot> queues, int instances) {
    return queues(queues, instances, Integer.MAX_VALUE);
  }

  /** Also shortens names, so that the count of waiters fits within the given width. */
  static List<AttributedString> queues(List<QueueSnapshot> queues, int instances, int columns) {
    int room = Math.max(LEAST_NAME_WIDTH, columns - COUNTS_WIDTH);
    var table =
        new TextTable(
            "QUEUE",
            "SLOTS",
            ">RUNNING",
            ">LIMIT",
            ">WAITING",
            ">WAIT P50",
            ">P99",
            ">ADMITTED",
            ">REFUSED",
            ">TIMED OUT");
    for (QueueSnapshot queue : queues) {
      Load load = queue.load();
      table.row(
          shortened(Style.BOLD.of(queue.name()), room),
          queue.paused() ? Style.BAD.of("paused") : meter(load.running(), load.limit()),
          count(load.running()),
          count(load.limit()),
          notable(load.waiting(), Style.WARNING),
          load.p99() > 0 ? Numbers.millis(load.p50()) : Style.FAINT.of("-"),
          load.p99() > 0 ? Numbers.millis(load.p99()) : Style.FAINT.of("-"),
          count(queue.total("admitted")),
          notable(queue.total("refused"), Style.BAD),
          notable(queue.total("timed_out"), Style.BAD));
      int shown = Math.min(instances, queue.instances().size());
      for (Instance instance : queue.instances().subList(0, shown)) {
        table.row(
            shortened(Style.join("  ", instance.name()), room),
            meter(instance.running(), instance.limit()),
            count(instance.running()),
            count(instance.limit()),
            notable(instance.waiting(), Style.WARNING));
      }
      if (shown > 0 && shown < queue.instances().size()) {
        table.row(Style.FAINT.of("  and " + count(queue.instances().size() - shown) + " more"));
      }
    }
    return table.lines();
  }

  public static List<AttributedString> queries(List<QuerySnapshot> queries) {
    var table = new TextTable("STATE", ">FOR", "QUEUE", "USER", "PROJECT", "SOURCE", ">ID", "SQL");
    for (QuerySnapshot query : queries) {
      Style holding = query.state().equals(QuerySnapshot.RUNNING) ? Style.GOOD : Style.PLAIN;
      table.row(
          query.waits()
              ? Style.WARNING.of(query.state() + " #" + query.position())
              : holding.of(query.state()),
          Numbers.millis((double) query.millis()),
          query.queue(),
          query.user(),
          query.project(),
          query.source(),
          query.id(),
          Style.FAINT.of(query.sql().replaceAll("\\s+", " ")));
    }
    return table.lines();
  }

  private static AttributedString shortened(AttributedString name, int room) {
    return name.columnLength() <= room
        ? name
        : Style.join(name.columnSubSequence(0, room - 3), "...");
  }

  private static AttributedString meter(long running, long limit) {
    int full =
        (int) Math.min(METER_WIDTH, Math.ceil((double) METER_WIDTH * running / Math.max(1, limit)));
    return Style.join(
        (running >= limit ? Style.WARNING : Style.GOOD).of("|".repeat(full)),
        Style.FAINT.of(".".repeat(METER_WIDTH - full)));
  }

  private static AttributedString notable(long count, Style style) {
    return (count > 0 ? style : Style.FAINT).of(count(count));
  }
}
