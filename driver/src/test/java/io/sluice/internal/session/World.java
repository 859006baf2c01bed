package io.sluice.internal.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.SluiceListener;
import io.sluice.internal.queue.Fixtures;
import io.sluice.internal.queue.ManualTicker;
import io.sluice.internal.queue.Scheduler;
import io.sluice.internal.queue.stats.Counter;
import io.sluice.internal.queue.stats.QueueState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Sessions on a manual clock, with a database that does what the test says when it says so. */
final class World implements AutoCloseable {
  final ManualTicker ticker = new ManualTicker();
  final AtomicInteger wakeUps = new AtomicInteger();
  final List<SluiceListener.Kind> heard = new ArrayList<>();
  final Scheduler scheduler;
  final Sessions sessions;

  /** Requests to stop a call, which the test runs when it likes. */
  final Queue<Runnable> interrupts = new ConcurrentLinkedQueue<>();

  private final List<Client> clients = new ArrayList<>();

  World(String policy) {
    scheduler = new Scheduler(Fixtures.policy(policy), ticker, wakeUps::incrementAndGet);
    sessions =
        new Sessions(
            scheduler,
            0,
            event -> heard.add(event.kind()),
            interrupts::add,
            wakeUps::incrementAndGet);
  }

  static World withLimit(int limit) {
    return new World(Fixtures.oneQueue("'maxConcurrent': " + limit));
  }

  /** A connection with a thread of its own. */
  Client client(String who) {
    return add(new Client(this, who, sessions.open(true), new Worker()));
  }

  Client add(Client client) {
    clients.add(client);
    return client;
  }

  /** Sweeps before, to see what has just happened, and after. */
  void pass(Duration time) {
    sessions.sweep();
    ticker.advance(time);
    sessions.sweep();
  }

  void passSeconds(long seconds) {
    pass(Duration.ofSeconds(seconds));
  }

  QueueState queue(String name) {
    return scheduler.views().describe().stream()
        .filter(queue -> queue.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  int running() {
    return queue("q").running();
  }

  long overdrafts() {
    return queue("q").total(Counter.OVERDRAFTS);
  }

  <T> T locked(Supplier<T> work) {
    return scheduler.lock().get(work);
  }

  void locked(Runnable work) {
    scheduler.lock().run(work);
  }

  @Override
  public void close() {
    for (Client client : clients) {
      client.session.close();
      client.worker.close();
    }
    for (int i = 0; i < 3; i++) {
      pass(Duration.ofDays(1));
    }
    locked(() -> Fixtures.assertNothingLeft(scheduler));
    assertThat(sessions.isEmpty()).as("no session, waiter or thread is remembered").isTrue();
  }
}
