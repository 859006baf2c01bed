package io.sluice.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Jvm;
import io.sluice.testing.PostgresServer;
import java.util.ArrayList;
import java.util.List;

/** A test's handle on a {@link WorkerMain}. */
final class Worker {
  private static final List<Worker> POOL = new ArrayList<>();

  final Jvm jvm =
      new Jvm(List.of("-Xmx128m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"), WorkerMain.class);

  /** Workers that outlive a test, as starting a JVM takes longer than most of them. */
  static List<Worker> pooled(int count, String url) {
    while (POOL.size() < count) {
      POOL.add(new Worker());
    }
    return POOL.subList(0, count).stream().map(worker -> worker.use(url)).toList();
  }

  Worker use(String url) {
    tell("url", url);
    return this;
  }

  /** Connects, and sends the statement from a thread of its own. */
  void start(String name, String user, String sql) {
    tell("start", name, user, sql);
  }

  /** Waits for a statement to end, and returns its rows or its error. */
  String outcome(String name) {
    return ask("outcome", name);
  }

  String run(String user, String sql) {
    start("", user, sql);
    return outcome("");
  }

  String run(String sql) {
    return run(PostgresServer.USER, sql);
  }

  /** Starts threads that each run one short statement after another. */
  void load(int threads) {
    tell("load", Integer.toString(threads));
  }

  /** Ends the load, and returns how many statements ran. Fails if any failed or hangs. */
  long stop() {
    String reply = ask("stop");
    assertThat(reply).containsOnlyDigits();
    return Long.parseLong(reply);
  }

  private void tell(String... words) {
    assertThat(ask(words)).isEqualTo("ok");
  }

  private String ask(String... words) {
    jvm.send(String.join("\t", words));
    return jvm.receive();
  }
}
