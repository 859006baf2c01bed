package io.sluice.cli;

import io.sluice.cli.dashboard.Dashboard;
import io.sluice.cli.live.Target;
import io.sluice.cli.text.Printer;
import io.sluice.cli.text.Style;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The options of each command that serves the dashboard. */
final class DashboardOptions {
  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The dashboard's port on 127.0.0.1. Default: any that is free.")
  private int port;

  /** Starts the dashboard, and says where it is. */
  Dashboard serve(Target target, Duration interval) throws IOException, SQLException {
    var dashboard = new Dashboard(target, interval, port);
    Printer out = Printer.out();
    out.line("The dashboard is at ", Style.BOLD.of(dashboard.address()));
    out.line("That address holds its token: whoever has it can cancel statements. Ctrl-C stops.");
    return dashboard;
  }
}
