package io.sluice.internal.admin.command;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a command answers. It never changes. Rows and columns count from 0. */
public interface Table {
  static Table empty() {
    return new TableLayout<String>().of(List.of());
  }

  List<Column> columns();

  int size();

  /** An instance of the column's Java type, or null. */
  @Nullable Object cell(int row, int column);

  /** The column of that name, in any letter case; -1 if there is none. */
  default int indexOf(String name) {
    List<Column> columns = columns();
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).name().equalsIgnoreCase(name)) {
        return i;
      }
    }
    return -1;
  }
}
