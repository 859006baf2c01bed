package io.sluice.cli;

import io.sluice.cli.demo.MixedLoad;
import io.sluice.cli.demo.NoisyNeighbour;
import io.sluice.cli.live.Target;
import io.sluice.cli.text.Printer;
import io.sluice.cli.text.Style;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code sluice demo}: runs load on an embedded database, to measure or to watch. */
@Command(
    name = "demo",
    description = "Measures a noisy neighbour on an embedded database, without Sluice and with it.",
    footer = {"  sluice demo", "  sluice demo --seconds 20", "  sluice demo --dashboard"})
final class DemoCommand implements Callable<Integer> {
  /** The logging framework would forget the level of a logger that nothing refers to. */
  private static final Logger DRIVER_LOG = Logger.getLogger("io.sluice");

  @Option(
      names = "--seconds",
      paramLabel = "N",
      converter = SecondsConverter.class,
      defaultValue = "4",
      description = "How long to measure each of the three runs. Default: ${DEFAULT-VALUE}.")
  private Duration length = Duration.ZERO;

  @Option(
      names = "--dashboard",
      description = "Instead, run a mixed load until Ctrl-C, and serve the dashboard on it.")
  private boolean dashboard;

  @Mixin private DashboardOptions page = new DashboardOptions();

  private final Printer out = Printer.out();

  @Override
  public Integer call() throws IOException, SQLException, InterruptedException {
    DRIVER_LOG.setLevel(Level.WARNING);
    if (dashboard) {
      showDashboard();
    } else {
      new NoisyNeighbour(out, length).run();
      out.line();
      out.line("To watch queues at work: ", Style.BOLD.of("sluice demo --dashboard"));
    }
    return ExitCode.OK;
  }

  private void showDashboard() throws IOException, SQLException, InterruptedException {
    var load = new MixedLoad();
    try (Target target = load.target();
        var served = page.serve(target, Duration.ofSeconds(1))) {
      out.line("The same queues in a terminal: sluice top --pid ", ProcessHandle.current().pid());
      load.runUntilInterrupted();
    }
  }
}
