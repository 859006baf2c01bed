package io.sluice.cli.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;

/** Lays out rows of styled cells in aligned columns. */
public final class TextTable {
  /** A longer cell shifts the rest of its own row, instead of widening the column. */
  private static final int MAX_PADDED = 48;

  private static final String RIGHT = ">";

  private final List<List<AttributedString>> rows = new ArrayList<>();
  private final List<String> headings;

  /** Headings are optional. One that starts with {@code >} aligns its column to the right. */
  public TextTable(String... headings) {
    this.headings = List.of(headings);
    if (headings.length > 0) {
      row(this.headings.stream().map(text -> Style.FAINT.of(text.replace(RIGHT, ""))).toArray());
    }
  }

  public void row(Object... cells) {
    rows.add(Arrays.stream(cells).map(Style::join).toList());
  }

  public List<AttributedString> lines() {
    int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
    for (List<AttributedString> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        widths[i] = Math.max(widths[i], Math.min(MAX_PADDED, row.get(i).columnLength()));
      }
    }
    return rows.stream().map(row -> line(row, widths)).toList();
  }

  private AttributedString line(List<AttributedString> row, int[] widths) {
    var line = new AttributedStringBuilder();
    int pendingSpaces = 0;
    for (int i = 0; i < row.size(); i++) {
      AttributedString cell = row.get(i);
      int padding = Math.max(0, widths[i] - cell.columnLength());
      boolean right = i < headings.size() && headings.get(i).startsWith(RIGHT);
      pendingSpaces += right ? padding : 0;
      if (cell.length() > 0) {
        line.append(" ".repeat(pendingSpaces)).append(cell);
        pendingSpaces = 0;
      }
      pendingSpaces += 2 + (right ? 0 : padding);
    }
    return line.toAttributedString();
  }
}
