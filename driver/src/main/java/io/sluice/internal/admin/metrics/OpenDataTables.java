package io.sluice.internal.admin.metrics;

import io.sluice.internal.admin.command.Column;
import io.sluice.internal.admin.command.Table;
import java.lang.reflect.Array;
import java.util.Arrays;
import javax.management.openmbean.ArrayType;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.CompositeDataSupport;
import javax.management.openmbean.CompositeType;
import javax.management.openmbean.OpenDataException;
import javax.management.openmbean.OpenType;
import javax.management.openmbean.SimpleType;

/**
 * Converts a table to JMX open data, which a client can read without Sluice's classes. Each column
 * is an array under its name, since a map for each of 100,000 rows would be many times the size.
 * Open data has no order, so the item {@code columns} lists the names in order.
 */
public final class OpenDataTables {
  public static final String COLUMNS = "columns";

  private OpenDataTables() {}

  static CompositeData write(Table table) throws OpenDataException {
    int width = table.columns().size();
    String[] names = new String[width + 1];
    OpenType<?>[] types = new OpenType<?>[width + 1];
    Object[] values = new Object[width + 1];
    for (int i = 0; i < width; i++) {
      Column column = table.columns().get(i);
      Object[] cells = (Object[]) Array.newInstance(column.type().javaType(), table.size());
      for (int row = 0; row < cells.length; row++) {
        cells[row] = table.cell(row, i);
      }
      names[i] = column.name();
      types[i] = ArrayType.getArrayType(openType(column.type()));
      values[i] = cells;
    }
    names[width] = COLUMNS;
    types[width] = ArrayType.getArrayType(SimpleType.STRING);
    values[width] = Arrays.copyOf(names, width);
    CompositeType type = new CompositeType("Table", "Rows, by column", names, names, types);
    return new CompositeDataSupport(type, names, values);
  }

  private static SimpleType<?> openType(Column.Type type) {
    return switch (type) {
      case TEXT -> SimpleType.STRING;
      case INTEGER -> SimpleType.INTEGER;
      case BIGINT -> SimpleType.LONG;
      case DOUBLE -> SimpleType.DOUBLE;
      case BOOLEAN -> SimpleType.BOOLEAN;
    };
  }
}
