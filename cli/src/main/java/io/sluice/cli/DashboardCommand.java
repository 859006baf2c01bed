package io.sluice.cli;

import io.sluice.cli.live.Target;
import io.sluice.internal.store.StoreException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

/** {@code sluice dashboard}: serves a live web page of the queues until it is stopped. */
@Command(
    name = "dashboard",
    description = "Serves a live page of the queues, to this machine only.",
    footer = {
      "  sluice dashboard --pid 4242",
      "  sluice dashboard --store jdbc:postgresql://db/sluice --name shop --port 8080"
    })
final class DashboardCommand implements Callable<Integer> {
  @Mixin private TargetOptions options = new TargetOptions();
  @Mixin private DashboardOptions page = new DashboardOptions();

  @Override
  public Integer call() throws IOException, SQLException, StoreException, InterruptedException {
    try (Target target = options.open();
        var served = page.serve(target, options.interval())) {
      Thread.sleep(Long.MAX_VALUE);
    }
    return ExitCode.OK;
  }
}
