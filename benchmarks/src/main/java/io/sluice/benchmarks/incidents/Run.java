package io.sluice.benchmarks.incidents;

import io.sluice.benchmarks.Threads;
import io.sluice.benchmarks.Timeline;
import io.sluice.benchmarks.Tracing;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** One stack on a database of its own, with the threads that send requests through it. */
final class Run implements AutoCloseable {
  private final StackKind kind;
  private final Stack stack;
  private final AutoCloseable database;
  private final List<Senders> allSenders = new CopyOnWriteArrayList<>();
  private final Threads tracer = new Threads();

  Run(StackKind kind, Stack stack, AutoCloseable database) throws SQLException {
    this.kind = kind;
    this.stack = stack;
    this.database = database;
    if (Tracing.ENABLED) {
      Connection observer = kind.usesSluice() ? stack.connectThroughSluice() : null;
      tracer.start("trace", () -> trace(observer));
    }
  }

  Clients clients(String name, int threads, Weight weight, Request request) {
    return new Clients(senders(name, threads, weight, request));
  }

  Arrivals arrivals(String name, int threads, Weight weight, Request request) {
    return new Arrivals(senders(name, Math.min(threads, Testbed.MAX_THREADS), weight, request));
  }

  /** The most requests a second that the database answers now, with just enough clients. */
  double capacity(Request request) throws InterruptedException {
    int threads = 2 * Runtime.getRuntime().availableProcessors();
    return clients("capacity", threads, Weight.HEAVY, request).runToTheEnd(1.5).perSecond();
  }

  /** A connection of another program, which is closed with the run. */
  Connection connectDirectly() throws SQLException {
    return stack.connectDirectly();
  }

  /** Abandons whatever still waits or runs, so that no backlog reaches into the next run. */
  @Override
  public void close() throws Exception {
    tracer.interrupt();
    tracer.await(5);
    for (Senders senders : allSenders) {
      senders.abandon();
      senders.failures().ifPresent(text -> System.err.println(kind.argument() + ": " + text));
    }
    database.close();
    stack.close();
    for (Senders senders : allSenders) {
      senders.await(30);
    }
  }

  private Senders senders(String name, int threads, Weight weight, Request request) {
    var senders = new Senders(name, stack.open(threads, weight), request);
    allSenders.add(senders);
    return senders;
  }

  /** Counts time from the first request, and is silent while another run has its turn. */
  private void trace(@Nullable Connection observer) throws InterruptedException {
    while (allSenders.stream().noneMatch(Senders::hasBegun)) {
      Timeline.sleep(0.01);
    }
    Timeline timeline = Timeline.startingIn(0);
    for (double last = 0; ; ) {
      Timeline.sleep(Tracing.PERIOD_SECONDS);
      double now = timeline.now();
      var traffic = new StringJoiner("  ");
      for (Senders senders : allSenders) {
        senders.traceOfTheLast(now - last).ifPresent(traffic::add);
      }
      last = now;
      if (traffic.length() > 0) {
        String queues = observer == null ? "" : Tracing.queues(observer);
        Tracing.print(now, kind.argument(), queues, traffic.toString());
      }
    }
  }
}
