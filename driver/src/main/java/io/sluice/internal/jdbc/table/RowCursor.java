package io.sluice.internal.jdbc.table;

import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The cursor movement and life cycle of a read-only result set whose rows are all in memory. */
public abstract class RowCursor extends RefusingResultSet {
  private final Statement statement;
  private final BooleanSupplier statementClosed;
  private final int size;

  /** The position: 0 is before the first row, and {@code size + 1} is after the last. */
  private int row;

  private int fetchSize;
  private int fetchDirection = FETCH_FORWARD;
  private boolean closed;

  RowCursor(Statement statement, BooleanSupplier statementClosed, int size) {
    this.statement = statement;
    this.statementClosed = statementClosed;
    this.size = size;
  }

  /** Returns the index of the current row, counted from 0. */
  final int currentRow() throws SQLException {
    checkOpen();
    if (!isOnRow()) {
      throw new SQLException("The result is not on a row. Call next first.", "24000");
    }
    return row - 1;
  }

  /** Closes this result without triggering the statement's {@code closeOnCompletion}. */
  public final void discard() {
    closed = true;
  }

  private void checkOpen() throws SQLException {
    if (closed || statementClosed.getAsBoolean()) {
      throw new SQLException("The result is closed.", "24000");
    }
  }

  private boolean isOnRow() {
    return row >= 1 && row <= size;
  }

  private boolean moveTo(long target) throws SQLException {
    checkOpen();
    row = (int) Math.max(0, Math.min(target, size + 1L));
    return isOnRow();
  }

  @Override
  public boolean next() throws SQLException {
    return moveTo(row + 1L);
  }

  @Override
  public boolean previous() throws SQLException {
    return moveTo(row - 1L);
  }

  @Override
  public boolean first() throws SQLException {
    return moveTo(1);
  }

  @Override
  public boolean last() throws SQLException {
    return moveTo(size);
  }

  @Override
  public void beforeFirst() throws SQLException {
    moveTo(0);
  }

  @Override
  public void afterLast() throws SQLException {
    moveTo(size + 1L);
  }

  @Override
  public boolean absolute(int target) throws SQLException {
    return moveTo(target >= 0 ? target : size + 1L + target);
  }

  @Override
  public boolean relative(int rows) throws SQLException {
    return moveTo((long) row + rows);
  }

  @Override
  public int getRow() {
    return isOnRow() ? row : 0;
  }

  @Override
  public boolean isBeforeFirst() {
    return size > 0 && row == 0;
  }

  @Override
  public boolean isAfterLast() {
    return size > 0 && row > size;
  }

  @Override
  public boolean isFirst() {
    return size > 0 && row == 1;
  }

  @Override
  public boolean isLast() {
    return size > 0 && row == size;
  }

  @Override
  public void close() throws SQLException {
    if (closed) {
      return;
    }
    closed = true;
    try {
      if (!statement.isClosed() && statement.isCloseOnCompletion()) {
        statement.close();
      }
    } catch (SQLFeatureNotSupportedException e) {
      // A driver that lacks closeOnCompletion cannot have had it switched on.
    }
  }

  @Override
  public boolean isClosed() throws SQLException {
    return closed || statement.isClosed();
  }

  @Override
  public Statement getStatement() {
    return statement;
  }

  @Override
  public int getType() {
    return TYPE_SCROLL_INSENSITIVE;
  }

  @Override
  public int getConcurrency() {
    return CONCUR_READ_ONLY;
  }

  @Override
  public int getHoldability() {
    return HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public int getFetchSize() {
    return fetchSize;
  }

  @Override
  public void setFetchSize(int rows) {
    fetchSize = rows;
  }

  @Override
  public int getFetchDirection() {
    return fetchDirection;
  }

  @Override
  public void setFetchDirection(int direction) {
    fetchDirection = direction;
  }

  @Override
  public @Nullable SQLWarning getWarnings() {
    return null;
  }

  @Override
  public void clearWarnings() {}

  @Override
  public boolean rowUpdated() {
    return false;
  }

  @Override
  public boolean rowInserted() {
    return false;
  }

  @Override
  public boolean rowDeleted() {
    return false;
  }
}
