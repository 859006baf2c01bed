package io.sluice.internal.jdbc;

import io.sluice.internal.jdbc.JdbcProperty.Getter;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A plain statement that was created before its connection was borrowed. */
final class LazyStatement extends LazyForwardingStatement {
  private static final JdbcProperty<Statement, Integer> FETCH_SIZE =
      new JdbcProperty<>(Statement::getFetchSize, Statement::setFetchSize);
  private static final JdbcProperty<Statement, Integer> FETCH_DIRECTION =
      new JdbcProperty<>(Statement::getFetchDirection, Statement::setFetchDirection);
  private static final JdbcProperty<Statement, Integer> MAX_FIELD_SIZE =
      new JdbcProperty<>(Statement::getMaxFieldSize, Statement::setMaxFieldSize);
  private static final JdbcProperty<Statement, Integer> QUERY_TIMEOUT =
      new JdbcProperty<>(Statement::getQueryTimeout, Statement::setQueryTimeout);
  private static final JdbcProperty<Statement, Integer> MAX_ROWS =
      new JdbcProperty<>(Statement::getMaxRows, Statement::setMaxRows);
  private static final JdbcProperty<Statement, Boolean> POOLABLE =
      new JdbcProperty<>(Statement::isPoolable, Statement::setPoolable);
  private static final JdbcProperty<Statement, Boolean> ESCAPE_PROCESSING =
      new JdbcProperty<>(statement -> true, Statement::setEscapeProcessing);
  private static final JdbcProperty<Statement, Boolean> CLOSE_ON_COMPLETION =
      new JdbcProperty<>(
          Statement::isCloseOnCompletion, (statement, on) -> statement.closeOnCompletion());

  private final LazyConnection connection;
  private final Getter<Connection, Statement> factory;
  private final List<String> batch = new ArrayList<>();

  // Other threads use these to cancel, close and ask for warnings.
  private volatile @Nullable Statement created;
  private volatile boolean closed;

  LazyStatement(LazyConnection connection, Getter<Connection, Statement> factory) {
    super(connection.user().statementDefaults());
    this.connection = connection;
    this.factory = factory;
  }

  static Map<JdbcProperty<Statement, ?>, @Nullable Object> defaultsOf(Connection sample)
      throws SQLException {
    try (Statement statement = sample.createStatement()) {
      return JdbcProperty.readAll(
          List.of(
              FETCH_SIZE,
              FETCH_DIRECTION,
              MAX_FIELD_SIZE,
              QUERY_TIMEOUT,
              MAX_ROWS,
              POOLABLE,
              ESCAPE_PROCESSING,
              CLOSE_ON_COMPLETION),
          statement);
    }
  }

  @Override
  boolean isPending() {
    return !closed && connection.isPending();
  }

  @Override
  Statement real() throws SQLException {
    Statement known = created;
    return known != null ? known : create();
  }

  private Statement create() throws SQLException {
    if (closed) {
      throw new SQLNonTransientException("The statement is closed.", "HY010");
    }
    Statement statement = factory.get(connection.real());
    try {
      applyChangesTo(statement);
      for (String sql : batch) {
        statement.addBatch(sql);
      }
    } catch (SQLException | RuntimeException e) {
      try (statement) {
        throw e;
      }
    }
    batch.clear();
    created = statement;
    if (closed) {
      // Another thread has closed it meanwhile.
      statement.close();
    }
    return statement;
  }

  @Override
  public void cancel() throws SQLException {
    Statement known = created;
    if (known != null) {
      known.cancel();
    }
  }

  @Override
  public void close() throws SQLException {
    closed = true;
    Statement known = created;
    if (known != null) {
      known.close();
    }
  }

  @Override
  public boolean isClosed() throws SQLException {
    return created != null ? real().isClosed() : closed || connection.isClosed();
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    // Another thread may be asking, and must not create the real statement.
    return created == null && !isClosed() ? null : real().getWarnings();
  }

  @Override
  public void clearWarnings() throws SQLException {
    if (!isPending()) {
      real().clearWarnings();
    }
  }

  @Override
  public Connection getConnection() throws SQLException {
    return isPending() ? connection : real().getConnection();
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    if (isPending()) {
      batch.add(sql);
    } else {
      real().addBatch(sql);
    }
  }

  @Override
  public void clearBatch() throws SQLException {
    batch.clear();
    if (!isPending()) {
      real().clearBatch();
    }
  }

  @Override
  public @Nullable ResultSet getResultSet() throws SQLException {
    return isPending() ? null : real().getResultSet();
  }

  @Override
  public int getUpdateCount() throws SQLException {
    return isPending() ? -1 : real().getUpdateCount();
  }

  @Override
  public long getLargeUpdateCount() throws SQLException {
    return isPending() ? -1 : real().getLargeUpdateCount();
  }

  @Override
  public boolean getMoreResults() throws SQLException {
    return !isPending() && real().getMoreResults();
  }

  @Override
  public int getFetchSize() throws SQLException {
    return get(FETCH_SIZE);
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    set(FETCH_SIZE, rows);
  }

  @Override
  public int getFetchDirection() throws SQLException {
    return get(FETCH_DIRECTION);
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    set(FETCH_DIRECTION, direction);
  }

  @Override
  public int getMaxFieldSize() throws SQLException {
    return get(MAX_FIELD_SIZE);
  }

  @Override
  public void setMaxFieldSize(int bytes) throws SQLException {
    set(MAX_FIELD_SIZE, bytes);
  }

  @Override
  public int getQueryTimeout() throws SQLException {
    return get(QUERY_TIMEOUT);
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    set(QUERY_TIMEOUT, seconds);
  }

  @Override
  public int getMaxRows() throws SQLException {
    return get(MAX_ROWS);
  }

  @Override
  public void setMaxRows(int rows) throws SQLException {
    set(MAX_ROWS, rows);
  }

  @Override
  public long getLargeMaxRows() throws SQLException {
    return isPending() ? getMaxRows() : real().getLargeMaxRows();
  }

  @Override
  public void setLargeMaxRows(long rows) throws SQLException {
    if (isPending() && rows == (int) rows) {
      setMaxRows((int) rows);
    } else {
      real().setLargeMaxRows(rows);
    }
  }

  @Override
  public boolean isPoolable() throws SQLException {
    return get(POOLABLE);
  }

  @Override
  public void setPoolable(boolean poolable) throws SQLException {
    set(POOLABLE, poolable);
  }

  @Override
  public void setEscapeProcessing(boolean enable) throws SQLException {
    set(ESCAPE_PROCESSING, enable);
  }

  @Override
  public boolean isCloseOnCompletion() throws SQLException {
    return get(CLOSE_ON_COMPLETION);
  }

  @Override
  public void closeOnCompletion() throws SQLException {
    set(CLOSE_ON_COMPLETION, true);
  }

  @Override
  public String toString() {
    Statement known = created;
    return known == null ? "a statement on " + connection : known.toString();
  }
}
