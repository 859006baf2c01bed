package io.sluice.internal.store;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.sluice.internal.store.postgres.PostgresStore;
import io.sluice.internal.support.Ticker;
import io.sluice.testing.PostgresServer;
import io.sluice.testing.Servers;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;

/**
 * Processes, a network and a clock that exist only as events, around the real SQL of a real store.
 * The same seed gives the same run.
 */
final class Simulation implements Ticker, AutoCloseable {
  interface Step {
    void run() throws Exception;
  }

  private record Event(long at, long number, Step step) {}

  /** A grant made by another process's sync, as a notification would carry it. */
  private record Push(long process, long instance, long sequence, List<Long> tickets) {}

  private static final long START = SECONDS.toNanos(1000);

  final Random random;
  final List<SimulatedProcess> processes = new ArrayList<>();

  /** The chance that a sync, a reply or a notification is lost; and that it comes twice. */
  double loss;

  int syncs;
  int mostReports;

  /** When the store last lost its counts, and when a sync first found that out. */
  long crashedAt = -1;

  long recoveredAt = -1;

  private String policy;
  private final Store store;
  private final Connection connection;
  private final Statement statement;
  private final PriorityQueue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::number));
  private final Map<List<Long>, Push> pushed = new HashMap<>();
  private long now = START;
  private long numbers;

  Simulation(long seed, String policy) throws Exception {
    random = new Random(seed);
    this.policy = policy;
    PostgresServer server = Servers.postgres();
    String database = server.createDatabase("simulation");
    store =
        PostgresStore.open(
            server.url(database), PostgresServer.USER, PostgresServer.PASSWORD, "simulated");
    store.write(new StoredPolicy(1, policy, "{}"));
    connection = server.connect(database);
    statement = connection.createStatement();
    statement.execute(
        """
        CREATE SEQUENCE public.clock;
        CREATE OR REPLACE FUNCTION sluice.now() RETURNS bigint LANGUAGE sql
        RETURN pg_sequence_last_value('public.clock')
        """);
  }

  /** Begins another run in the same database, with no process and nothing counted. */
  void reset(long seed, String newPolicy) throws SQLException {
    random.setSeed(seed);
    policy = newPolicy;
    processes.clear();
    events.clear();
    pushed.clear();
    now = START;
    statement.execute(
        """
        TRUNCATE sluice.processes, sluice.claims, sluice.turns;
        UPDATE sluice.epochs SET sweep_at = 0, processes = 0;
        SELECT pg_advisory_unlock_all()
        """);
  }

  @Override
  public long nanos() {
    return now;
  }

  @Override
  public void parkUntil(Object blocker, long deadline) {
    throw new AssertionError("nothing waits in a simulation");
  }

  SimulatedProcess start(boolean listens) throws Exception {
    var process = new SimulatedProcess(this, processes.size() + 1, policy, listens);
    processes.add(process);
    if (listens) {
      statement.execute("SELECT pg_advisory_lock_shared(" + process.id + ")");
    }
    return process;
  }

  void after(long nanos, Step step) {
    events.add(new Event(now + Math.max(0, nanos), numbers++, step));
  }

  void runFor(long millis) throws Exception {
    long end = now + MILLISECONDS.toNanos(millis);
    while (!events.isEmpty() && events.peek().at() <= end) {
      Event event = events.poll();
      now = event.at();
      event.step().run();
    }
    now = end;
  }

  boolean happens() {
    return loss > 0 && random.nextDouble() < loss;
  }

  /** Mostly a fraction of a millisecond; on a bad network, now and then far longer. */
  long latency() {
    return happens()
        ? random.nextLong(MILLISECONDS.toNanos(300))
        : random.nextLong(100_000, 500_000);
  }

  /** The sync reaches the store. */
  SyncReply exchange(SyncRequest sync) throws Exception {
    syncs++;
    mostReports = Math.max(mostReports, sync.reports().size());
    if (recoveredAt < crashedAt) {
      recoveredAt = now;
    }
    statement.execute("SELECT setval('clock', " + now / 1000 + ")");
    SyncReply reply = store.exchange(sync);
    for (Push push : pushes()) {
      boolean news = !push.equals(pushed.put(List.of(push.process(), push.instance()), push));
      if (news && push.process() != sync.process()) {
        deliver(push);
      }
    }
    return reply;
  }

  private void deliver(Push push) {
    SimulatedProcess process = processes.get((int) push.process() - 1);
    for (int copies = happens() ? 0 : happens() ? 2 : 1; copies > 0; copies--) {
      process.after(
          latency(), () -> process.hear(push.instance(), push.sequence(), push.tickets()));
    }
  }

  private List<Push> pushes() throws SQLException {
    List<Push> pushes = new ArrayList<>();
    try (ResultSet rows =
        statement.executeQuery(
            "SELECT process, instance, sequence, granted FROM sluice.claims"
                + " WHERE granted <> '{}' ORDER BY 1, 2")) {
      while (rows.next()) {
        List<Long> tickets = List.of((Long[]) rows.getArray(4).getArray());
        pushes.add(new Push(rows.getLong(1), rows.getLong(2), rows.getLong(3), tickets));
      }
    }
    return pushes;
  }

  /** What recovery from a crash does to unlogged tables. */
  void crashStore() throws SQLException {
    statement.execute("TRUNCATE sluice.epochs, sluice.processes, sluice.claims, sluice.turns");
    crashedAt = now;
  }

  /** The slots, grants and places that the store counts. */
  long counted() throws SQLException {
    return stored("sum(held + places + waiting + cardinality(granted)) FROM sluice.claims");
  }

  long stored(String selection) throws SQLException {
    try (ResultSet row = statement.executeQuery("SELECT " + selection)) {
      row.next();
      return row.getLong(1);
    }
  }

  void execute(String sql) throws SQLException {
    statement.execute(sql);
  }

  List<SimulatedStatement> running() {
    return processes.stream().flatMap(process -> process.running.stream()).toList();
  }

  @Override
  public void close() throws SQLException {
    store.close();
    connection.close();
  }
}
