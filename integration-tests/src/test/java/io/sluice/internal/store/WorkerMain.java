package io.sluice.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.internal.runtime.SluiceRuntime;
import io.sluice.testing.PostgresServer;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** An application in a JVM of its own, which does what a {@link Worker} tells it. */
final class WorkerMain {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<String, Future<String>> started = new HashMap<>();
  private final List<Future<Long>> loops = new ArrayList<>();
  private final AtomicLong numbers = new AtomicLong();
  private String url;
  private volatile boolean loaded;

  public static void main(String[] arguments) throws Exception {
    var worker = new WorkerMain();
    var in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      String reply;
      try {
        reply = worker.obey(line.split("\t", -1));
      } catch (Exception e) {
        reply = e.toString();
      }
      System.out.println(reply.replace('\n', ' '));
    }
    System.exit(0);
  }

  private String obey(String[] words) throws Exception {
    switch (words[0]) {
      case "url" -> {
        SluiceRuntime.get().stopUnused();
        url = words[1];
      }
      case "start" -> {
        Connection connection = connect(words[2]);
        started.put(words[1], threads.submit(() -> runAndClose(connection, words[3])));
      }
      case "outcome" -> {
        return started.remove(words[1]).get(20, TimeUnit.SECONDS);
      }
      case "load" -> {
        loaded = true;
        for (int i = 0; i < Integer.parseInt(words[1]); i++) {
          Connection connection = connect(PostgresServer.USER);
          loops.add(threads.submit(() -> loop(connection)));
        }
      }
      case "stop" -> {
        loaded = false;
        long done = 0;
        while (!loops.isEmpty()) {
          done += loops.remove(0).get(20, TimeUnit.SECONDS);
        }
        return Long.toString(done);
      }
      default -> throw new IllegalArgumentException(words[0]);
    }
    return "ok";
  }

  private Connection connect(String user) throws SQLException {
    return DriverManager.getConnection(url, user, PostgresServer.PASSWORD);
  }

  private long loop(Connection connection) throws SQLException {
    try (connection;
        PreparedStatement work = connection.prepareStatement("CALL work(?, ?)")) {
      long done = 0;
      for (; loaded; done++) {
        work.setLong(1, ProcessHandle.current().pid());
        work.setLong(2, numbers.incrementAndGet());
        work.execute();
      }
      return done;
    }
  }

  /** The rows as {@code column=value,...;...}, or the error's message. */
  private static String runAndClose(Connection connection, String sql) {
    try (connection;
        Statement statement = connection.createStatement()) {
      StringJoiner rows = new StringJoiner(";");
      ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
      while (result != null && result.next()) {
        StringJoiner row = new StringJoiner(",");
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getMetaData().getColumnLabel(i) + "=" + result.getString(i));
        }
        rows.add(row.toString());
      }
      return rows.toString();
    } catch (SQLException e) {
      return e.getMessage();
    }
  }
}
