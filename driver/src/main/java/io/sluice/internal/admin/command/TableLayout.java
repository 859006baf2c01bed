package io.sluice.internal.admin.command;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns a list of objects into a {@link Table}, with one function for each column. A cell is
 * computed when it is read, so a client that fetches one page of a large view pays for one page.
 */
final class TableLayout<R> {
  private final List<Column> columns = new ArrayList<>();
  private final List<Function<R, ? extends @Nullable Object>> values = new ArrayList<>();

  TableLayout<R> text(String name, Function<R, @Nullable String> value) {
    return add(name, Column.Type.TEXT, value);
  }

  TableLayout<R> integer(String name, Function<R, @Nullable Integer> value) {
    return add(name, Column.Type.INTEGER, value);
  }

  TableLayout<R> bigint(String name, Function<R, @Nullable Long> value) {
    return add(name, Column.Type.BIGINT, value);
  }

  TableLayout<R> real(String name, Function<R, @Nullable Double> value) {
    return add(name, Column.Type.DOUBLE, value);
  }

  TableLayout<R> bool(String name, Function<R, @Nullable Boolean> value) {
    return add(name, Column.Type.BOOLEAN, value);
  }

  private TableLayout<R> add(
      String name, Column.Type type, Function<R, ? extends @Nullable Object> value) {
    columns.add(new Column(name, type));
    values.add(value);
    return this;
  }

  List<Column> columns() {
    return List.copyOf(columns);
  }

  Table of(List<R> rows) {
    return new Table(columns(), rows.size(), (row, i) -> values.get(i).apply(rows.get(row)));
  }
}
