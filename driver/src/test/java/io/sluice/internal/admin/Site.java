package io.sluice.internal.admin;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** An H2 database behind queues of its own, with the users dba, ann and bob. */
final class Site implements AutoCloseable {
  static final String PASSWORD = "s3cret-pw";

  /** One slot, and dba as the admin. */
  static final String ONE_SLOT =
      """
      {"queues": {"q": {"maxConcurrent": 1, "maxQueued": 5}},
       "rules": [{"statementType": "DDL", "deny": "No schema changes"}, {"queues": ["q"]}],
       "organization": {"admins": ["dba"]}}""";

  final String name = "site-" + UUID.randomUUID();
  private final String config;
  private final Connection raw;
  private final List<Connection> connections = new CopyOnWriteArrayList<>();

  /** The policy is JSON or a path. */
  Site(String config) throws SQLException {
    this.config = config;
    raw = DriverManager.getConnection("jdbc:h2:mem:" + name);
    try (Statement statement = raw.createStatement()) {
      statement.execute("CREATE TABLE t(v VARCHAR) AS VALUES 'a', 'b'");
      for (String user : List.of("dba", "ann", "bob")) {
        statement.execute("CREATE USER " + user + " PASSWORD '" + PASSWORD + "' ADMIN");
      }
    }
  }

  static Site inFile(Path file, String policy) throws IOException, SQLException {
    return new Site(Files.writeString(file, policy).toString());
  }

  Connection connect(String user) throws SQLException {
    Properties properties = new Properties();
    properties.putAll(
        Map.of("user", user, "password", PASSWORD, "sluice.config", config, "sluice.name", name));
    Connection connection = DriverManager.getConnection("jdbc:sluice:h2:mem:" + name, properties);
    connections.add(connection);
    return connection;
  }

  /** The rows of a statement that a user runs on a new connection. */
  List<Map<String, Object>> as(String user, String sql) throws SQLException {
    try (Connection connection = connect(user);
        Statement statement = connection.createStatement()) {
      return statement.execute(sql) ? rows(statement.getResultSet()) : List.of();
    }
  }

  List<Map<String, Object>> admin(String sql) throws SQLException {
    return as("dba", sql);
  }

  Map<String, Object> queue(String queue) throws SQLException {
    return admin("SLUICE SHOW QUEUES").stream()
        .filter(row -> queue.equals(row.get("queue")))
        .findFirst()
        .orElse(Map.of());
  }

  /** Holds an admission, by an open result, until the connection is closed. */
  Connection hold(String user, String sql) throws Exception {
    Connection connection = connect(user);
    // On a thread of its own, or this thread's later statements would overdraw.
    outcome(start(() -> connection.createStatement().executeQuery(sql)));
    return connection;
  }

  Connection hold(String user) throws Exception {
    return hold(user, "SELECT * FROM t");
  }

  /** Returns once the statement waits. */
  Future<List<Map<String, Object>>> enqueue(String user, String sql) throws Exception {
    int before = waiters().size();
    Future<List<Map<String, Object>>> rows = start(() -> as(user, sql));
    until(() -> waiters().size() > before);
    return rows;
  }

  List<Map<String, Object>> waiters() throws SQLException {
    return admin("SLUICE SHOW QUERIES").stream()
        .filter(row -> "WAITING".equals(row.get("state")))
        .toList();
  }

  static <T> Future<T> start(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
    return task;
  }

  static <T> T outcome(Future<T> future) throws Exception {
    try {
      return future.get(60, TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof SQLException cause ? cause : e;
    }
  }

  static void until(Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
    while (!condition.call()) {
      assertThat(deadline - System.nanoTime()).as("time left for the condition").isPositive();
      Thread.sleep(2);
    }
  }

  static List<Map<String, Object>> rows(ResultSet result) throws SQLException {
    List<Map<String, Object>> rows = new ArrayList<>();
    while (result.next()) {
      Map<String, Object> row = new LinkedHashMap<>();
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        row.put(result.getMetaData().getColumnLabel(i), result.getObject(i));
      }
      rows.add(row);
    }
    return rows;
  }

  void disconnect() throws SQLException {
    for (Connection connection : connections) {
      connection.close();
    }
    connections.clear();
  }

  /** Also checks that no slot or place is left. */
  @Override
  public void close() throws SQLException {
    try (raw) {
      disconnect();
      assertThat(admin("SLUICE SHOW QUERIES")).isEmpty();
      assertThat(admin("SLUICE SHOW QUEUES"))
          .allSatisfy(
              row -> assertThat(row).containsEntry("running", 0).containsEntry("waiting", 0));
    }
  }
}
