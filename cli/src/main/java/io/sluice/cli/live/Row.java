package io.sluice.cli.live;

import com.fasterxml.jackson.annotation.JsonValue;
import io.sluice.internal.admin.command.Column;
import io.sluice.internal.admin.command.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One row of a {@code SLUICE} statement's reply, by the columns' names. */
public record Row(@JsonValue Map<String, @Nullable Object> values) {
  static List<Row> listOf(Table table) {
    List<Column> columns = table.columns();
    List<Row> rows = new ArrayList<>(table.size());
    for (int row = 0; row < table.size(); row++) {
      Map<String, @Nullable Object> values = new LinkedHashMap<>();
      for (int column = 0; column < columns.size(); column++) {
        values.put(columns.get(column).name(), table.cell(row, column));
      }
      rows.add(new Row(values));
    }
    return rows;
  }

  /** Returns a column as text, which is empty for NULL. */
  public String text(String column) {
    return Objects.toString(values.get(column), "");
  }

  /** Returns a column's number, which is 0 for NULL. */
  public double number(String column) {
    return values.get(column) instanceof Number number ? number.doubleValue() : 0;
  }

  public long count(String column) {
    return (long) number(column);
  }
}
