package io.sluice.internal.jdbc;

import io.sluice.internal.jdbc.JdbcExecution.Work;
import io.sluice.internal.queue.Refusal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A result that keeps its connection's admission until it is closed or read to its end. */
public class SluiceResultSet extends ForwardingResultSet {
  private final SluiceConnection connection;

  /** Null for keys and metadata, which hold no admission. */
  private final @Nullable JdbcExecution execution;

  private final int position;
  private @Nullable Statement statement;

  SluiceResultSet(
      SluiceConnection connection,
      @Nullable Statement statement,
      ResultSet real,
      @Nullable JdbcExecution execution) {
    super(real);
    this.connection = connection;
    this.statement = statement;
    this.execution = execution;
    position = execution == null ? 0 : execution.position();
  }

  final SluiceConnection connection() {
    return connection;
  }

  /** A result that is wrapped only so that it doesn't lead to the real connection. */
  @SuppressWarnings("NullAway") // Some drivers return null for no result.
  static ResultSet free(
      SluiceConnection connection, @Nullable Statement statement, @Nullable ResultSet real) {
    return real == null ? null : new SluiceResultSet(connection, statement, real, null);
  }

  /** Written out, not through {@link #fetch}, so that a row costs no call that can't be inlined. */
  @Override
  public boolean next() throws SQLException {
    JdbcExecution from = execution;
    if (from == null) {
      return real.next();
    }
    boolean hasRow = false;
    try {
      from.beginFetch();
      hasRow = real.next();
      return hasRow;
    } catch (Refusal | SQLException e) {
      throw from.failure(connection, e);
    } finally {
      from.endFetch();
      if (!hasRow) {
        from.resultEnded(position);
      }
    }
  }

  @Override
  public boolean previous() throws SQLException {
    return fetch(real::previous);
  }

  @Override
  public boolean first() throws SQLException {
    return fetch(real::first);
  }

  @Override
  public boolean last() throws SQLException {
    return fetch(real::last);
  }

  @Override
  public boolean absolute(int row) throws SQLException {
    return fetch(() -> real.absolute(row));
  }

  @Override
  public boolean relative(int rows) throws SQLException {
    return fetch(() -> real.relative(rows));
  }

  @Override
  public boolean isLast() throws SQLException {
    // To know, a driver may have to fetch ahead.
    return fetch(real::isLast);
  }

  @Override
  public void insertRow() throws SQLException {
    write("INSERT INTO current_row", real::insertRow);
  }

  @Override
  public void updateRow() throws SQLException {
    write("UPDATE current_row", real::updateRow);
  }

  @Override
  public void deleteRow() throws SQLException {
    write("DELETE FROM current_row", real::deleteRow);
  }

  private boolean fetch(Work<Boolean> move) throws SQLException {
    return execution == null ? move.run() : execution.fetch(connection, move);
  }

  private void write(String sql, SluiceConnection.Action action) throws SQLException {
    Statement cancellable = statement instanceof SluiceStatement made ? made.real : null;
    connection.execute(connection.caller().prepare(sql), cancellable, action);
  }

  @Override
  public @Nullable Statement getStatement() throws SQLException {
    Statement realStatement = real.getStatement();
    if (statement == null && realStatement != null) {
      statement = new SluiceStatement(connection, realStatement);
    }
    return realStatement == null ? null : statement;
  }

  @Override
  public void close() throws SQLException {
    try {
      real.close();
    } finally {
      if (execution != null) {
        execution.resultEnded(position);
      }
    }
  }
}
