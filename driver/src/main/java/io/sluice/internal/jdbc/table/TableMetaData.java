package io.sluice.internal.jdbc.table;

import io.sluice.internal.admin.command.Column;
import io.sluice.internal.runtime.Operations;
import java.sql.SQLException;
import java.util.List;

/** Describes the columns of a {@code SLUICE} statement's result. Constant answers are generated. */
public final class TableMetaData extends RefusingResultSetMetaData {
  /** Shells pad a column to its display size, so this is a usual width and not the greatest. */
  private static final int TEXT_WIDTH = 40;

  private final List<Column> columns;

  public TableMetaData(List<Column> columns) {
    this.columns = columns;
  }

  /** Checks the index, counted from 1, of a column or a parameter. */
  public static void checkIndex(String what, int index, int count) throws SQLException {
    if (index < 1 || index > count) {
      throw new SQLException(
          "There is no %s %d: this SLUICE statement has %d.".formatted(what, index, count),
          "07009");
    }
  }

  private Column column(int column) throws SQLException {
    checkIndex("column", column, columns.size());
    return columns.get(column - 1);
  }

  @Override
  public int getColumnCount() {
    return columns.size();
  }

  @Override
  public String getColumnLabel(int column) throws SQLException {
    return column(column).name();
  }

  @Override
  public String getColumnName(int column) throws SQLException {
    return column(column).name();
  }

  @Override
  public int getColumnType(int column) throws SQLException {
    return column(column).type().jdbcType().getVendorTypeNumber();
  }

  @Override
  public String getColumnTypeName(int column) throws SQLException {
    return column(column).type().jdbcType().getName();
  }

  @Override
  public String getColumnClassName(int column) throws SQLException {
    return column(column).type().javaType().getName();
  }

  @Override
  public int getPrecision(int column) throws SQLException {
    return switch (column(column).type()) {
      case TEXT -> Operations.SQL_LENGTH;
      case INTEGER -> 10;
      case BIGINT -> 19;
      case DOUBLE -> 17;
      case BOOLEAN -> 1;
    };
  }

  @Override
  public int getColumnDisplaySize(int column) throws SQLException {
    return switch (column(column).type()) {
      case TEXT -> TEXT_WIDTH;
      case BOOLEAN -> "false".length();
      default -> getPrecision(column) + 1;
    };
  }

  @Override
  public boolean isSigned(int column) throws SQLException {
    return Number.class.isAssignableFrom(column(column).type().javaType());
  }

  @Override
  public boolean isCaseSensitive(int column) throws SQLException {
    return column(column).type() == Column.Type.TEXT;
  }
}
