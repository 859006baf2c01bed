package io.sluice.internal.jdbc.table;

import io.sluice.internal.admin.command.Table;
import io.sluice.internal.support.Spelling;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The scrollable, read-only result set of a {@code SLUICE} statement. The generated base class
 * sends the getters of text and numbers, by label or by index, to {@link #getObject(int, Class)}.
 */
public final class TableResultSet extends RefusingResultSet {
  private static final Map<Class<?>, Function<Object, Object>> CONVERSIONS =
      Map.of(
          String.class, Object::toString,
          BigDecimal.class, TableResultSet::decimal,
          Boolean.class, value -> decimal(value).signum() != 0,
          Byte.class, value -> decimal(value).toBigInteger().byteValueExact(),
          Short.class, value -> decimal(value).toBigInteger().shortValueExact(),
          Integer.class, value -> decimal(value).toBigInteger().intValueExact(),
          Long.class, value -> decimal(value).toBigInteger().longValueExact(),
          Float.class, value -> decimal(value).floatValue(),
          Double.class, value -> decimal(value).doubleValue());

  private final Table table;
  private final Statement statement;
  private final BooleanSupplier statementClosed;
  private final int size;

  /** The position: 0 is before the first row, and {@code size + 1} is after the last. */
  private int row;

  private int fetchSize;
  private int fetchDirection = FETCH_FORWARD;
  private boolean closed;
  private boolean wasNull;

  /** Returns at most {@code maxRows} rows of the table, or all of them if that is 0. */
  public TableResultSet(
      Statement statement, BooleanSupplier statementClosed, Table table, int maxRows) {
    this.statement = statement;
    this.statementClosed = statementClosed;
    size = maxRows > 0 ? Math.min(maxRows, table.size()) : table.size();
    this.table = table;
  }

  private static BigDecimal decimal(Object value) {
    if (value instanceof Boolean truth) {
      return truth ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    // Text counts only as a whole number, which is what an option's value may be.
    return value instanceof String text
        ? BigDecimal.valueOf(Long.parseLong(text))
        : new BigDecimal(value.toString());
  }

  @Override
  public @Nullable Object getObject(int column) throws SQLException {
    TableMetaData.checkIndex("column", column, table.columns().size());
    checkOpen();
    if (!isOnRow()) {
      throw new SQLException("The result is not on a row. Call next first.", "24000");
    }
    Object value = table.cell(row - 1, column - 1);
    wasNull = value == null;
    return value;
  }

  @Override
  public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
    Object value = getObject(column);
    if (value == null || type.isInstance(value)) {
      return type.cast(value);
    }
    Function<Object, Object> conversion = CONVERSIONS.get(type);
    if (conversion == null) {
      throw cannotRead(column, type, "22018");
    }
    try {
      return type.cast(conversion.apply(value));
    } catch (NumberFormatException e) {
      throw cannotRead(column, type, "22018");
    } catch (ArithmeticException e) {
      throw cannotRead(column, type, "22003");
    }
  }

  private SQLException cannotRead(int column, Class<?> type, String state) {
    return new SQLDataException(
        "The value of column %s can't be read as %s."
            .formatted(table.columns().get(column - 1).name(), type.getSimpleName()),
        state);
  }

  @Override
  public @Nullable Object getObject(int column, Map<String, Class<?>> types) throws SQLException {
    return getObject(column);
  }

  @Override
  public @Nullable Reader getCharacterStream(int column) throws SQLException {
    String text = getString(column);
    return text == null ? null : new StringReader(text);
  }

  @Override
  public boolean wasNull() {
    return wasNull;
  }

  @Override
  public int findColumn(String label) throws SQLException {
    for (int i = 0; i < table.columns().size(); i++) {
      if (table.columns().get(i).name().equalsIgnoreCase(label)) {
        return i + 1;
      }
    }
    throw new SQLException(
        "This SLUICE statement has no column " + Spelling.quote(String.valueOf(label)) + ".",
        "42703");
  }

  @Override
  public ResultSetMetaData getMetaData() {
    return new TableMetaData(table.columns());
  }

  /** Closes this result without triggering the statement's {@code closeOnCompletion}. */
  public void discard() {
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
}
