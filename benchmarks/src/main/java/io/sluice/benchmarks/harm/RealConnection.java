package io.sluice.benchmarks.harm;

import static java.util.Objects.requireNonNull;

import io.sluice.benchmarks.Timeline;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Runs steps on one connection to a real server, and credits them to a group. */
final class RealConnection {
  /** What all the connections of one run share. */
  record Context(Dialect dialect, double roundsPerMilli, Timeline timeline) {}

  private final Connection connection;
  private final Context context;
  private final Tally tally;
  private @Nullable ResultSet cursor;
  private double cursorRowMillis;

  RealConnection(Connection connection, Context context, Tally tally) {
    this.connection = connection;
    this.context = context;
    this.tally = tally;
  }

  void begin() throws SQLException {
    connection.setAutoCommit(false);
  }

  void commit() throws SQLException {
    closeCursor();
    connection.commit();
    connection.setAutoCommit(true);
  }

  void rollBack() throws SQLException {
    closeCursor();
    if (!connection.getAutoCommit()) {
      connection.rollback();
      connection.setAutoCommit(true);
    }
  }

  void compute(String fingerprint, double millis) throws SQLException {
    try (PreparedStatement statement = prepare(context.dialect().compute(), fingerprint)) {
      statement.setInt(1, rounds(millis));
      query(statement, millis);
    }
  }

  void sleep(String fingerprint, double millis) throws SQLException {
    try (PreparedStatement statement = prepare(context.dialect().sleep(), fingerprint)) {
      statement.setDouble(1, millis / 1000);
      query(statement, millis);
    }
  }

  void update(String fingerprint, int row) throws SQLException {
    try (PreparedStatement statement = prepare(Dialect.UPDATE, fingerprint)) {
      statement.setInt(1, row);
      statement.executeUpdate();
      creditNow(Step.SHORTEST_MILLIS);
    }
  }

  void openCursor(String fingerprint, int rows, double rowMillis) throws SQLException {
    PreparedStatement statement = prepare(context.dialect().cursor(), fingerprint);
    statement.setInt(1, rounds(rowMillis));
    statement.setInt(2, rows);
    statement.setFetchSize(1);
    cursor = statement.executeQuery();
    cursorRowMillis = rowMillis;
    fetch();
  }

  void fetch() throws SQLException {
    if (!requireNonNull(cursor).next()) {
      throw new SQLException("The cursor ended early");
    }
    creditNow(cursorRowMillis);
  }

  private void closeCursor() throws SQLException {
    if (cursor != null) {
      cursor.getStatement().close();
      cursor = null;
    }
  }

  private PreparedStatement prepare(String sql, String fingerprint) throws SQLException {
    return connection.prepareStatement(sql.replace("%s", fingerprint));
  }

  private int rounds(double millis) {
    return (int) Math.ceil(millis * context.roundsPerMilli());
  }

  /**
   * The server is on this machine, so its clock tells how much of the time was a wait for Sluice.
   */
  private void query(PreparedStatement statement, double nominalMillis) throws SQLException {
    try (ResultSet row = statement.executeQuery()) {
      row.next();
      Instant now = Instant.now();
      double inServer = now.getEpochSecond() + now.getNano() / 1e9 - row.getDouble(1);
      double ended = context.timeline().now();
      tally.stepDone(nominalMillis, ended - inServer, ended);
    }
  }

  private void creditNow(double nominalMillis) {
    double now = context.timeline().now();
    tally.stepDone(nominalMillis, now, now);
  }
}
