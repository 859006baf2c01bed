package io.sluice.cli;

import io.sluice.cli.live.JvmTarget;
import io.sluice.cli.live.StoreTarget;
import io.sluice.cli.live.Target;
import io.sluice.cli.text.Printer;
import io.sluice.internal.store.StoreException;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say which queues to watch. */
final class TargetOptions {
  @Option(
      names = "--pid",
      paramLabel = "PID",
      description = "A JVM of yours on this machine, instead of a store.")
  private @Nullable Long pid;

  @Mixin private StoreOptions store = new StoreOptions();

  @Option(
      names = "--interval",
      paramLabel = "SECONDS",
      converter = SecondsConverter.class,
      defaultValue = "1",
      description = "The time between looks. Default: ${DEFAULT-VALUE}.")
  private Duration interval = Duration.ZERO;

  Target open() throws SQLException, StoreException {
    if ((pid != null) == store.hasUrl()) {
      throw new UsageException("give either --pid, or --store and --name");
    }
    if (pid != null) {
      return JvmTarget.attach(pid, store.name());
    }
    StoreTarget target = store.open(StoreTarget::new);
    if (!target.hasPolicy()) {
      Printer.err().line("sluice: warning: the store has no policy named \"", store.name() + "\".");
    }
    return target;
  }

  Duration interval() {
    return interval;
  }
}
