package io.sluice.benchmarks.harm;

import java.util.List;
import java.util.Locale;

/**
 * Clients that repeat one script, each on its own thread and connection.
 *
 * @param outsider whether the clients belong to another program, which never uses Sluice
 * @param from the second at which the clients begin
 * @param to the second from which they finish the script in progress, and begin no other
 */
record Group(
    String name,
    int clients,
    boolean outsider,
    double from,
    double to,
    Pacing pacing,
    List<Step> script) {

  /** Whether each client needs a second thread, with a connection of the application's. */
  boolean usesAnotherThread() {
    return script.stream().anyMatch(Step.OnAnotherThread.class::isInstance);
  }

  Group withScript(List<Step> other) {
    return new Group(name, clients, outsider, from, to, pacing, other);
  }

  /** Says who does what and when. */
  String describe() {
    List<String> steps = script.stream().map(Step::describe).toList();
    return String.format(
        Locale.ROOT,
        "%s: %d %s%s, from second %.1f to %.1f, %s: %s",
        name,
        clients,
        clients == 1 ? "client" : "clients",
        outsider ? " of another program" : "",
        from,
        to,
        pacing.describe(),
        String.join(", ", steps));
  }
}
