package io.sluice.benchmarks.incidents;

import io.sluice.testing.PostgresServer;
import java.sql.SQLException;
import java.util.List;

/** The server that the scenarios run on, and the stacks that the command line has chosen. */
final class Testbed implements AutoCloseable {
  /** The most threads that one stream of arrivals may have, since each may need a connection. */
  static final int MAX_THREADS = 2_000;

  private static final String TEMPLATE = "shop";

  private final PostgresServer server = PostgresServer.start();
  private final List<StackKind> chosen;
  private int runs;

  Testbed(List<StackKind> chosen) throws SQLException {
    this.chosen = chosen;
    server.execute("postgres", "ALTER SYSTEM SET max_connections = " + (MAX_THREADS + 500));
    // A statement then uses one core, and costs the same whatever else runs.
    server.execute("postgres", "ALTER SYSTEM SET max_parallel_workers_per_gather = 0");
    server.restart();
    server.execute("postgres", "CREATE DATABASE " + TEMPLATE);
    server.execute(TEMPLATE, Shop.SCHEMA);
    server.execute(TEMPLATE, "VACUUM ANALYZE");
  }

  /** The chosen stacks, for a scenario with work that could be given a pool of its own. */
  List<StackKind> stacks() {
    return chosen;
  }

  /** The chosen stacks, for a scenario with only one kind of work. */
  List<StackKind> unsplitStacks() {
    return stacks().stream().filter(kind -> kind != StackKind.SPLIT_POOLS).toList();
  }

  List<StackKind> sluiceStacks() {
    return stacks().stream().filter(StackKind::usesSluice).toList();
  }

  Run newRun(StackKind kind) throws SQLException {
    return newRun(kind, Stack.Settings.DEFAULT);
  }

  /** Each run has a new copy of the tables, and a {@code sluice.name} of its own. */
  Run newRun(StackKind kind, Stack.Settings settings) throws SQLException {
    String name = "run_" + ++runs;
    server.execute("postgres", "CREATE DATABASE " + name + " TEMPLATE " + TEMPLATE);
    return new Run(
        kind,
        new Stack(kind, server.url(name), name, settings),
        () -> server.execute("postgres", "DROP DATABASE " + name + " WITH (FORCE)"));
  }

  @Override
  public void close() {
    server.close();
  }
}
