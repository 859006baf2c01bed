package io.sluice.internal.store.postgres;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.sluice.internal.store.Demand;
import io.sluice.internal.store.NameHash;
import io.sluice.internal.store.RemoteUsage;
import io.sluice.internal.store.SlotRequest;
import io.sluice.internal.store.SyncReply;
import io.sluice.internal.store.SyncRequest.Report;
import io.sluice.internal.support.Nanos;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Writes {@code sluice.report} as JSON, and reads {@code sluice.answer}. */
final class WireFormat {
  private final StringBuilder json = new StringBuilder(512);

  private WireFormat() {}

  static String reports(List<Report> reports) {
    WireFormat wire = new WireFormat();
    wire.array(reports, WireFormat::report);
    return wire.json.toString();
  }

  static @Nullable SyncReply reply(ResultSet rows) throws SQLException {
    List<SyncReply.Answer> answers = new ArrayList<>();
    while (rows.next()) {
      if (rows.isLast()) {
        return new SyncReply(
            rows.getLong("policy_version"),
            rows.getInt("processes"),
            rows.getBoolean("settling"),
            longs(rows.getArray("cancels")),
            answers);
      }
      answers.add(
          new SyncReply.Answer(
              longs(rows.getArray("granted")),
              rows.getBoolean("contended"),
              rows.getInt("slots"),
              rows.getBoolean("sets_limit"),
              MICROSECONDS.toNanos(rows.getLong("retry_in")),
              elsewhere(rows)));
    }
    return null;
  }

  private static RemoteUsage elsewhere(ResultSet row) throws SQLException {
    Map<Long, RemoteUsage.Waiters> byProject = new HashMap<>();
    Array projects = row.getArray("project_waiters");
    if (projects != null && projects.getArray() instanceof Long[][] counts) {
      for (Long[] project : counts) {
        byProject.put(
            project[0], new RemoteUsage.Waiters(project[1].intValue(), project[2].intValue()));
      }
    }
    return new RemoteUsage(
        row.getInt("held"),
        row.getInt("waiting"),
        row.getInt("places"),
        row.getObject("still") == null ? Nanos.FOREVER : MICROSECONDS.toNanos(row.getLong("still")),
        row.getBoolean("over_rate"),
        byProject);
  }

  private static List<Long> longs(Array array) throws SQLException {
    return List.of((Long[]) array.getArray());
  }

  private void report(Report report) {
    Demand demand = report.demand();
    field("instance", report.instance());
    field("slots", demand.limit());
    field("dynamic", demand.spec().dynamic());
    field("fair", demand.spec().fair());
    field("load", report.load());
    field("held", report.held());
    field("running", demand.running());
    field("waiting", demand.waiting());
    field("places", demand.places());
    field("newcomers", demand.unconfirmed());
    field("max_places", demand.maxPlaces());
    field("still", micros(demand.sinceMoved()));
    field("needed", demand.interactivePeak());
    field("bound", demand.bound());
    field("rate", demand.rate().limit());
    field("period", micros(demand.rate().period()));
    field("reserved", demand.rate().reserved());
    array("starts", demand.rate().starts(), WireFormat::starts);
    array("wants", demand.requests(), WireFormat::want);
    array("projects", demand.projects(), WireFormat::project);
    array("partitions", demand.partitions(), WireFormat::partition);
  }

  private void starts(Demand.Starts starts) {
    field("lasts", micros(starts.lasts()));
    field("count", starts.count());
  }

  private void want(SlotRequest want) {
    field("ticket", want.ticket());
    field("waited", micros(want.waited()));
    field("project", NameHash.of(want.project()));
    field("part", NameHash.of(want.partition()));
    field("weight", want.weight());
    field("batch", want.batch());
    field("starved", want.starved());
    field("early", want.early());
  }

  private void project(Demand.Project project) {
    field("project", NameHash.of(project.name()));
    field("weight", project.weight());
    field("running", project.running());
    field("batch_running", project.batchRunning());
    field("waiting", project.waiting());
    field("batch_waiting", project.batchWaiting());
  }

  private void partition(Demand.Partition partition) {
    field("project", NameHash.of(partition.project()));
    field("part", NameHash.of(partition.name()));
    field("running", partition.running());
  }

  /** Rounded up, so that an admission never counts against a rate for too short a time. */
  private static long micros(long nanos) {
    return (nanos + 999) / 1000;
  }

  /** Every value is a number or a boolean, so there is nothing to escape. */
  private void field(String name, Object value) {
    json.append('"').append(name).append("\":").append(value).append(',');
  }

  private <T> void array(String name, List<T> items, BiConsumer<WireFormat, T> fields) {
    json.append('"').append(name).append("\":");
    array(items, fields);
    json.append(',');
  }

  private <T> void array(List<T> items, BiConsumer<WireFormat, T> fields) {
    json.append('[');
    for (int i = 0; i < items.size(); i++) {
      json.append(i == 0 ? "{" : ",{");
      fields.accept(this, items.get(i));
      json.setCharAt(json.length() - 1, '}');
    }
    json.append(']');
  }
}
