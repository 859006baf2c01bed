package io.sluice.cli.text;

import java.io.PrintStream;
import java.util.List;
import org.jline.utils.AttributedString;
import picocli.CommandLine.Help.Ansi;

/** Prints lines, in colour only to a terminal. */
public final class Printer {
  private static final String ERASE_LINE = "\r\033[K";

  private final PrintStream stream;
  private final boolean styled;
  private boolean inProgress;

  private Printer(PrintStream stream, boolean styled) {
    this.stream = stream;
    this.styled = styled;
  }

  public static Printer out() {
    return new Printer(System.out, Ansi.AUTO.enabled());
  }

  /** Never in colour: Java can't tell whether this stream is a terminal. */
  public static Printer err() {
    return new Printer(System.err, false);
  }

  /** Prints one line, made as by {@link Style#join}. */
  public void line(Object... parts) {
    AttributedString line = Style.join(parts);
    stream.println((inProgress ? ERASE_LINE : "") + (styled ? line.toAnsi() : line.toString()));
    inProgress = false;
  }

  public void heading(String heading) {
    line();
    line(Style.BOLD.of(heading));
  }

  public void indented(List<AttributedString> lines) {
    lines.forEach(line -> line("  ", line));
  }

  /** Shows a line that the next one replaces. A pipe gets nothing. */
  public void progress(Object... parts) {
    if (styled) {
      stream.print(ERASE_LINE + Style.join(parts).toAnsi());
      stream.flush();
      inProgress = true;
    }
  }
}
