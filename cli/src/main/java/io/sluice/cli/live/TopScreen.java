package io.sluice.cli.live;

import io.sluice.cli.text.Numbers;
import io.sluice.cli.text.Style;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.jline.terminal.Attributes;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.terminal.TerminalBuilder.SystemOutput;
import org.jline.utils.AttributedString;
import org.jline.utils.Display;
import org.jline.utils.InfoCmp.Capability;
import org.jline.utils.NonBlockingReader;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Help.Ansi;

/** The full-screen live view of {@code sluice top}. */
public final class TopScreen {
  private static final long FRAME_MILLIS = 200;
  private static final int MOST_INSTANCES = 8;
  private static final int CONTROL_C = 3;

  private TopScreen() {}

  /** Returns whether both input and output are a terminal that can be redrawn. */
  public static boolean isAvailable() {
    try (Terminal terminal = open()) {
      return terminal.getStringCapability(Capability.cursor_address) != null;
    } catch (IOException | IllegalStateException noTerminal) {
      return false;
    }
  }

  private static Terminal open() throws IOException {
    return TerminalBuilder.builder()
        .system(true)
        .systemOutput(SystemOutput.SysOut)
        .dumb(false)
        .build();
  }

  /** Shows the target until the user quits, and leaves the terminal as it was. */
  public static void show(Target target, Duration interval) throws IOException, SQLException {
    var latest = new AtomicReference<>(new Snapshot(List.of(), List.of()));
    try (var poller = new SnapshotPoller(target, interval, latest::set);
        Terminal terminal = open()) {
      terminal.enterRawMode();
      // Read Ctrl-C as a key and not a signal, so that the finally block restores the screen.
      Attributes raw = terminal.getAttributes();
      raw.setLocalFlag(Attributes.LocalFlag.ISIG, false);
      terminal.setAttributes(raw);
      terminal.puts(Capability.enter_ca_mode);
      terminal.puts(Capability.cursor_invisible);
      var onKill = new Thread(() -> leave(terminal));
      Runtime.getRuntime().addShutdownHook(onKill);
      try {
        var display = new Display(terminal, true);
        Size drawn = null;
        do {
          Size size = terminal.getSize();
          if (!size.equals(drawn)) {
            drawn = size;
            display.clear();
            display.resize(size);
          }
          Snapshot snapshot = Objects.requireNonNull(latest.get());
          display.update(frame(target.name(), snapshot, poller.problem(), size), 0);
        } while (!quits(terminal.reader().read(FRAME_MILLIS)));
      } finally {
        Runtime.getRuntime().removeShutdownHook(onKill);
        leave(terminal);
      }
    }
  }

  /** JLine itself puts the terminal's modes back, on close and on a kill. */
  private static void leave(Terminal terminal) {
    terminal.puts(Capability.cursor_normal);
    terminal.puts(Capability.exit_ca_mode);
    terminal.flush();
  }

  private static boolean quits(int key) {
    return key == 'q' || key == 'Q' || key == CONTROL_C || key == NonBlockingReader.EOF;
  }

  private static List<AttributedString> frame(
      String name, Snapshot snapshot, @Nullable String problem, Size size) {
    List<AttributedString> lines = new ArrayList<>();
    lines.add(Style.join(Style.BOLD.of("sluice top"), "  ", Style.FAINT.of("q quits"), "  ", name));
    lines.add(
        problem == null
            ? SnapshotTables.totals(snapshot.totals())
            : Style.BAD.of("Out of date: " + problem));
    lines.add(AttributedString.EMPTY);
    int room = Math.max(4, size.getRows() - lines.size() - 1);
    lines.addAll(
        queues(
            snapshot.queues(),
            Math.max(room / 2, room - snapshot.queries().size() - 1),
            size.getColumns()));
    lines.add(AttributedString.EMPTY);
    lines.addAll(queries(snapshot, size.getRows() - lines.size()));
    boolean styled = Ansi.AUTO.enabled();
    return lines.stream()
        .limit(size.getRows())
        .map(line -> line.columnSubSequence(0, size.getColumns()))
        .map(line -> styled ? line : new AttributedString(line.toString()))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** Fits the queues into the rows, by dropping first instances and then the quietest queues. */
  private static List<AttributedString> queues(List<QueueSnapshot> queues, int rows, int columns) {
    if (queues.size() >= rows) {
      int shown = rows - 2;
      return withRest(
          SnapshotTables.queues(QueueSnapshot.busiest(queues, shown), 0, columns),
          queues.size() - shown);
    }
    for (int instances = MOST_INSTANCES; ; instances--) {
      List<AttributedString> lines = SnapshotTables.queues(queues, instances, columns);
      if (lines.size() <= rows) {
        return lines;
      }
    }
  }

  private static List<AttributedString> queries(Snapshot snapshot, int rows) {
    int total = snapshot.queries().size();
    List<QuerySnapshot> shown =
        QuerySnapshot.firstOfEachState(
            snapshot.queries(), total < rows ? total : Math.max(0, rows - 2));
    return withRest(SnapshotTables.queries(shown), total - shown.size());
  }

  private static List<AttributedString> withRest(List<AttributedString> table, int rest) {
    List<AttributedString> lines = new ArrayList<>(table);
    if (rest > 0) {
      lines.add(Style.FAINT.of("and " + Numbers.count(rest) + " more"));
    }
    return lines;
  }
}
