package io.sluice.cli.live;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One row of a {@code SLUICE} statement's reply, by the columns' names. */
public record Row(@JsonValue Map<String, @Nullable Object> values) {
  static List<Row> listOf(List<Map<String, @Nullable Object>> rows) {
    return rows.stream().map(Row::new).toList();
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
