package io.sluice.benchmarks.incidents;

import io.sluice.benchmarks.Table;

/** Statements so short that any wait costs more than they do, so every limit is too low. */
final class QuickLookups implements Scenario {
  @Override
  public String name() {
    return "quick-lookups";
  }

  @Override
  public String description() {
    return """
        64 clients repeat a lookup, in turns with the same stack without Sluice. They should lose at most
        3%.""";
  }

  @Override
  public void run(Testbed testbed) throws Exception {
    var table = new Table("Stack", "Lookups/s", "Without Sluice", "Share");
    for (StackKind kind : testbed.sluiceStacks()) {
      for (History history : History.of(kind)) {
        try (Run run = testbed.newRun(kind);
            Run bare = testbed.newRun(kind.withoutSluice())) {
          Clients subject = run.clients("lookups", 64, Weight.LIGHT, Request.of(Shop::lookUp));
          Clients reference = bare.clients("lookups", 64, Weight.LIGHT, Request.of(Shop::lookUp));
          history.applyTo(run);
          Turns turns = Turns.of(16, 0.25, subject, reference);
          table.formattedRow(
              "%s | %,.0f | %,.0f | %.1f%%",
              history.title(kind),
              turns.subject().perSecond(),
              turns.reference().perSecond(),
              turns.percent());
        }
      }
    }
  }
}
