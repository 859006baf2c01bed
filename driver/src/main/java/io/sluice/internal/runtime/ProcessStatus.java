package io.sluice.internal.runtime;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import io.sluice.Priority;
import io.sluice.internal.policy.Policy;
import io.sluice.internal.policy.QueueSpec;
import io.sluice.internal.policy.match.Request;
import io.sluice.internal.queue.stats.Counter;
import io.sluice.internal.queue.stats.QueueState;
import io.sluice.internal.queue.stats.Totals;
import io.sluice.internal.queue.stats.WaitTimes;
import io.sluice.internal.session.ExecutionState.Phase;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The queues and statements of one process, as it publishes them to the others through the store.
 * The stored form is a sequence of flat JSON objects, whose unknown fields are skipped, so that
 * processes need not all be of one version.
 */
record ProcessStatus(List<QueueState> queues, List<Query> queries) {
  /**
   * A status is written every second, so it holds at most this many queues and this many
   * statements.
   */
  private static final int MAX_ROWS = 1000;

  private static final int MAX_ROWS_WITH_FULL_SQL = 100;
  private static final int SHORT_SQL = 200;

  /**
   * Writes only ASCII, because a character that the store's encoding lacks would fail the whole
   * sync.
   */
  private static final JsonFactory JSON =
      new JsonFactoryBuilder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

  String toJson() {
    var text = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(text)) {
      List<QueueState> busiestFirst = new ArrayList<>(queues);
      busiestFirst.sort(Comparator.comparingInt(queue -> -queue.waiting() - queue.running()));
      for (QueueState queue : busiestFirst.subList(0, Math.min(MAX_ROWS, queues.size()))) {
        write(out, queue);
      }
      for (int i = 0; i < Math.min(MAX_ROWS, queries.size()); i++) {
        write(out, queries.get(i), i < MAX_ROWS_WITH_FULL_SQL ? Operations.SQL_LENGTH : SHORT_SQL);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static void write(JsonGenerator out, QueueState queue) throws IOException {
    out.writeStartObject();
    out.writeStringField("template", queue.spec().id());
    out.writeStringField("name", queue.name());
    if (queue.key() != null) {
      out.writeStringField("key", queue.key());
    }
    out.writeNumberField("running", queue.running());
    out.writeNumberField("waiting", queue.waiting());
    out.writeNumberField("limit", queue.limit());
    for (Counter counter : Counter.values()) {
      if (queue.total(counter) != 0) {
        out.writeNumberField(counter.name(), queue.total(counter));
      }
    }
    out.writeNumberField("p50", queue.waits().p50());
    out.writeNumberField("p95", queue.waits().p95());
    out.writeNumberField("p99", queue.waits().p99());
    out.writeEndObject();
  }

  private static void write(JsonGenerator out, Query query, int sqlLength) throws IOException {
    Request request = query.request();
    String sql = query.sql().get();
    out.writeStartObject();
    out.writeNumberField("id", query.id());
    out.writeStringField("phase", query.phase().name());
    out.writeStringField("user", request.user());
    out.writeBooleanField("userFolds", request.userFolds());
    out.writeStringField("source", request.source());
    out.writeStringField("project", request.project());
    out.writeStringField("priority", request.priority().name());
    out.writeStringField("partition", request.partition());
    for (int i = 0; i < query.chain().size(); i++) {
      out.writeStringField("chain" + i, query.chain().get(i));
    }
    out.writeStringField("queue", query.queue());
    out.writeNumberField("position", query.position());
    out.writeNumberField("waited", query.waitedNanos());
    out.writeNumberField("ran", query.ranNanos());
    out.writeStringField("process", query.process());
    out.writeStringField("sql", sql.length() > sqlLength ? sql.substring(0, sqlLength) + "…" : sql);
    out.writeEndObject();
  }

  /**
   * Leaves out queues that the policy does not have.
   *
   * @param age the nanoseconds since it was written
   */
  static ProcessStatus fromJson(String text, long age, Policy policy) throws IOException {
    ProcessStatus status = new ProcessStatus(new ArrayList<>(), new ArrayList<>());
    try (JsonParser in = JSON.createParser(text)) {
      while (in.nextToken() == JsonToken.START_OBJECT) {
        Fields fields = new Fields(new HashMap<>());
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
          in.nextToken();
          fields.values.put(name, in.getText());
        }
        QueueSpec spec = policy.queue(fields.text("template"));
        if (spec != null) {
          status.queues.add(fields.queue(spec));
        } else if (fields.values.containsKey("id")) {
          status.queries.add(fields.query(age));
        }
      }
    } catch (IllegalArgumentException e) {
      throw new IOException(e);
    }
    return status;
  }

  private record Fields(Map<String, String> values) {
    String text(String name) {
      return Objects.requireNonNullElse(values.get(name), "");
    }

    long number(String name) {
      return Long.parseLong(values.getOrDefault(name, "0"));
    }

    QueueState queue(QueueSpec spec) {
      Totals totals = new Totals();
      for (Counter counter : Counter.values()) {
        totals.add(counter, number(counter.name()));
      }
      return new QueueState(
          text("name"),
          values.get("key"),
          spec,
          (int) number("running"),
          (int) number("waiting"),
          (int) number("limit"),
          totals,
          new WaitTimes.Percentiles(
              Double.parseDouble(text("p50")),
              Double.parseDouble(text("p95")),
              Double.parseDouble(text("p99"))));
    }

    Query query(long age) {
      Phase phase = Phase.valueOf(text("phase"));
      List<String> chain = new ArrayList<>();
      while (values.containsKey("chain" + chain.size())) {
        chain.add(text("chain" + chain.size()));
      }
      return new Query(
          number("id"),
          phase,
          new Request(
              text("user"),
              Boolean.parseBoolean(text("userFolds")),
              text("source"),
              text("project"),
              Priority.valueOf(text("priority")),
              text("partition"),
              Map.of()),
          chain,
          text("queue"),
          (int) number("position"),
          number("waited") + (phase == Phase.WAITING ? age : 0),
          number("ran") + (phase == Phase.WAITING ? 0 : age),
          text("process"),
          () -> text("sql"));
    }
  }
}
