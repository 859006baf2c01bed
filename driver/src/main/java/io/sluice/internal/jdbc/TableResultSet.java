package io.sluice.internal.jdbc;

import io.sluice.internal.admin.Table;
import io.sluice.internal.support.Spelling;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The result of a {@code SLUICE} statement. Getters by label are generated, and come here. */
public final class TableResultSet extends RowCursor {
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
  private boolean wasNull;

  /**
   * @param maxRows 0 for all
   */
  TableResultSet(SluiceStatement statement, Table table, int maxRows) {
    super(statement, maxRows > 0 ? Math.min(maxRows, table.size()) : table.size());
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

  private <T> T orElse(int column, Class<T> type, T zero) throws SQLException {
    T value = getObject(column, type);
    return value == null ? zero : value;
  }

  @Override
  public @Nullable Object getObject(int column) throws SQLException {
    TableMetaData.checkIndex("column", column, table.columns().size());
    Object value = table.cell(currentRow(), column - 1);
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
  public @Nullable String getString(int column) throws SQLException {
    return getObject(column, String.class);
  }

  @Override
  public @Nullable String getNString(int column) throws SQLException {
    return getString(column);
  }

  @Override
  public @Nullable Reader getCharacterStream(int column) throws SQLException {
    String text = getString(column);
    return text == null ? null : new StringReader(text);
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
    return getObject(column, BigDecimal.class);
  }

  @Override
  public boolean getBoolean(int column) throws SQLException {
    return orElse(column, Boolean.class, false);
  }

  @Override
  public byte getByte(int column) throws SQLException {
    return orElse(column, Byte.class, (byte) 0);
  }

  @Override
  public short getShort(int column) throws SQLException {
    return orElse(column, Short.class, (short) 0);
  }

  @Override
  public int getInt(int column) throws SQLException {
    return orElse(column, Integer.class, 0);
  }

  @Override
  public long getLong(int column) throws SQLException {
    return orElse(column, Long.class, 0L);
  }

  @Override
  public float getFloat(int column) throws SQLException {
    return orElse(column, Float.class, 0f);
  }

  @Override
  public double getDouble(int column) throws SQLException {
    return orElse(column, Double.class, 0d);
  }

  @Override
  public boolean wasNull() {
    return wasNull;
  }

  @Override
  public int findColumn(String label) throws SQLException {
    int index = table.indexOf(label);
    if (index < 0) {
      throw new SQLException(
          "This SLUICE statement has no column " + Spelling.quote(String.valueOf(label)) + ".",
          "42703");
    }
    return index + 1;
  }

  @Override
  public ResultSetMetaData getMetaData() {
    return new TableMetaData(table.columns());
  }
}
