package io.sluice.cli;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.sluice.cli.live.Snapshot;
import io.sluice.cli.live.SnapshotTables;
import io.sluice.cli.live.Target;
import io.sluice.cli.live.TopScreen;
import io.sluice.cli.text.Printer;
import io.sluice.internal.store.StoreException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code sluice top}: shows the queues in a terminal, either live or once. */
@Command(
    name = "top",
    description = "Shows the queues, and who holds and waits, live in the terminal.",
    footer = {
      "  sluice top --pid 4242",
      "  sluice top --store jdbc:postgresql://db/sluice --name shop",
      "  sluice top --pid 4242 --json | jq '.queues[] | select(.waiting > 0)'"
    })
final class TopCommand implements Callable<Integer> {
  @Mixin private TargetOptions options = new TargetOptions();

  @Option(names = "--once", description = "Print everything once and exit, as when piped.")
  private boolean once;

  @Option(names = "--json", description = "Print the rows of both views once, as JSON, and exit.")
  private boolean json;

  private final Printer out = Printer.out();

  @Override
  public Integer call() throws IOException, SQLException, StoreException {
    try (Target target = options.open()) {
      if (json) {
        printJson(target);
      } else if (once || !TopScreen.isAvailable()) {
        print(Snapshot.take(target));
      } else {
        TopScreen.show(target, options.interval());
      }
    }
    return ExitCode.OK;
  }

  private void print(Snapshot snapshot) {
    out.line(SnapshotTables.totals(snapshot.totals()));
    out.line();
    SnapshotTables.queues(snapshot.queues(), Integer.MAX_VALUE).forEach(out::line);
    if (!snapshot.queries().isEmpty()) {
      out.line();
      SnapshotTables.queries(snapshot.queries()).forEach(out::line);
    }
  }

  /** Prints only ASCII, which is right in any locale and cannot hold a terminal escape. */
  private static void printJson(Target target) throws IOException, SQLException {
    var views = new LinkedHashMap<String, Object>();
    views.put("queues", target.run(Snapshot.SHOW_QUEUES));
    views.put("queries", target.run(Snapshot.SHOW_QUERIES));
    var mapper = JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
    System.out.println(mapper.writeValueAsString(views));
  }
}
