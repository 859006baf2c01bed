package io.sluice.cli;

import io.sluice.cli.live.JvmSource;
import io.sluice.cli.live.Source;
import io.sluice.cli.live.StoreSource;
import io.sluice.cli.text.Printer;
import io.sluice.internal.store.StoreException;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say which queues to watch. */
final class SourceOptions {
  @Option(
      names = "--pid",
      paramLabel = "PID",
      description = "A JVM of yours on this machine, instead of a store.")
  private @Nullable Long pid;

  @Mixin private StoreOptions store = new StoreOptions();

  @Option(
      names = "--interval",
      paramLabel = "SECONDS",
      converter = Seconds.class,
      defaultValue = "1",
      description = "The time between looks. Default: ${DEFAULT-VALUE}.")
  private Duration interval = Duration.ZERO;

  Source open() throws SQLException, StoreException {
    if ((pid != null) == store.hasUrl()) {
      throw new Misuse("give either --pid, or --store and --name");
    }
    if (pid != null) {
      return JvmSource.attach(pid, store.name());
    }
    StoreSource source = store.open(StoreSource::new);
    if (!source.hasPolicy()) {
      Printer.err().line("sluice: warning: the store has no policy named \"", store.name() + "\".");
    }
    return source;
  }

  Duration interval() {
    return interval;
  }
}
