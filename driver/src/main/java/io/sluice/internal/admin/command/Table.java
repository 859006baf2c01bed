package io.sluice.internal.admin.command;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The immutable result of a command. Rows and columns are counted from 0. */
public record Table(List<Column> columns, int size, Cells cells) {
  /** Computes a cell: an instance of the column's Java type, or null. */
  public interface Cells {
    @Nullable Object get(int row, int column);
  }

  public static Table empty() {
    return new Table(List.of(), 0, (row, column) -> null);
  }

  public @Nullable Object cell(int row, int column) {
    return cells.get(row, column);
  }
}
