package io.sluice.cli;

import io.sluice.cli.live.Source;
import io.sluice.internal.store.StoreException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(
    name = "dashboard",
    description = "Serves a live page of the queues, to this machine only.",
    footer = {
      "  sluice dashboard --pid 4242",
      "  sluice dashboard --store jdbc:postgresql://db/sluice --name shop --port 8080"
    })
final class DashboardCommand implements Callable<Integer> {
  @Mixin private SourceOptions watched = new SourceOptions();
  @Mixin private DashboardOptions page = new DashboardOptions();

  @Override
  public Integer call() throws IOException, SQLException, StoreException, InterruptedException {
    try (Source source = watched.open();
        var served = page.serve(source, watched.interval())) {
      Thread.sleep(Long.MAX_VALUE);
    }
    return ExitCode.OK;
  }
}
