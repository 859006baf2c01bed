package io.sluice.benchmarks;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** Prints a Markdown table, each row as soon as it is known. */
public final class Table {
  /** Prints the head. */
  public Table(String... columns) {
    System.out.printf("%n| %s |%n", String.join(" | ", columns));
    System.out.println("| ---" + " | ---:".repeat(columns.length - 1) + " |");
  }

  /** Prints a row whose numbers all have that format. */
  public void row(String name, String format, double... numbers) {
    String cells =
        Arrays.stream(numbers)
            .mapToObj(number -> String.format(Locale.ROOT, format, number))
            .collect(Collectors.joining(" | "));
    System.out.printf("| %s | %s |%n", name, cells);
  }

  /** Prints a row from one format, in which bars separate the cells. */
  @FormatMethod
  public void formattedRow(String format, Object... values) {
    System.out.println("| " + String.format(Locale.ROOT, format, values) + " |");
  }
}
