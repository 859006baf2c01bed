package io.sluice.cli;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.sluice.cli.live.Screen;
import io.sluice.cli.live.Snapshot;
import io.sluice.cli.live.Source;
import io.sluice.cli.live.Tables;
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

@Command(
    name = "top",
    description = "Shows the queues, and who holds and waits, live in the terminal.",
    footer = {
      "  sluice top --pid 4242",
      "  sluice top --store jdbc:postgresql://db/sluice --name shop",
      "  sluice top --pid 4242 --json | jq '.queues[] | select(.waiting > 0)'"
    })
final class TopCommand implements Callable<Integer> {
  @Mixin private SourceOptions watched = new SourceOptions();

  @Option(names = "--once", description = "Print everything once and exit, as when piped.")
  private boolean once;

  @Option(names = "--json", description = "Print the rows of both views once, as JSON, and exit.")
  private boolean json;

  private final Printer out = Printer.out();

  @Override
  public Integer call() throws IOException, SQLException, StoreException {
    try (Source source = watched.open()) {
      if (json) {
        printJson(source);
      } else if (once || !Screen.isAvailable()) {
        print(Snapshot.take(source));
      } else {
        Screen.show(source, watched.interval());
      }
    }
    return ExitCode.OK;
  }

  private void print(Snapshot snapshot) {
    out.line(Tables.totals(snapshot.totals()));
    out.line();
    Tables.queues(snapshot.queues(), Integer.MAX_VALUE).forEach(out::line);
    if (!snapshot.queries().isEmpty()) {
      out.line();
      Tables.queries(snapshot.queries()).forEach(out::line);
    }
  }

  /** In ASCII, so that it is right in any locale and no terminal finds an escape in it. */
  private static void printJson(Source source) throws IOException, SQLException {
    var views = new LinkedHashMap<String, Object>();
    views.put("queues", source.run(Snapshot.SHOW_QUEUES));
    views.put("queries", source.run(Snapshot.SHOW_QUERIES));
    var mapper = JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
    System.out.println(mapper.writeValueAsString(views));
  }
}
