package io.sluice.benchmarks;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import java.util.StringJoiner;

/** What the traces of the benchmarks share. They go to standard error, apart from the tables. */
public final class Tracing {
  /** Whether the JVM was started with {@code -Dtrace=true}. */
  public static final boolean ENABLED = Boolean.getBoolean("trace");

  /** The time between two lines of a trace. */
  public static final double PERIOD_SECONDS = 0.5;

  private Tracing() {}

  /** Prints one line of a trace. */
  public static void print(double second, String run, String queues, String traffic) {
    System.err.printf(Locale.ROOT, "%5.1f s  %s  %s  %s%n", second, run, queues, traffic);
  }

  /** Asks a connection through Sluice for the limit and the counts of each queue. */
  public static String queues(Connection connection) {
    var queues = new StringJoiner("; ", "[", "]");
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SLUICE SHOW QUEUES")) {
      while (rows.next()) {
        queues.add(
            "limit %3s running %3s waiting %4s"
                .formatted(
                    rows.getString("max_concurrent"),
                    rows.getString("running"),
                    rows.getString("waiting")));
      }
    } catch (SQLException e) {
      queues.add(e.toString());
    }
    return queues.toString();
  }
}
