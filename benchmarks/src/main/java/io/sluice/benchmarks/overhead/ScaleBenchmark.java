package io.sluice.benchmarks.overhead;

import io.sluice.Priority;
import io.sluice.benchmarks.Table;
import io.sluice.internal.policy.Policy;
import io.sluice.internal.policy.PolicyReader;
import io.sluice.internal.policy.match.Request;
import io.sluice.internal.policy.read.InvalidPolicyException;
import io.sluice.internal.queue.Admission;
import io.sluice.internal.queue.Applicant;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Decision;
import io.sluice.internal.queue.Scheduler;
import io.sluice.internal.sql.SqlFacts;
import io.sluice.internal.sql.lex.Dialect;
import io.sluice.internal.support.Ticker;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;

/**
 * The scheduler alone, with more waiters than a test could have threads: how the cost of a
 * hand-over grows with them, and whether their memory returns.
 */
public final class ScaleBenchmark {
  private static final SqlFacts SQL = SqlFacts.of(Queries.POINT, Dialect.GENERIC);
  private static final int HAND_OVERS = 500_000;

  private static final String BATCH =
      """
      {"reservations": {"r": {"targetConcurrency": 5}}, "projects": {"app": {"reservation": "r"}}}""";

  private static final String PARTITIONS =
      """
      {"queues": {"tenant": {"maxConcurrent": 1, "partitioned": true},
                  "all": {"maxConcurrent": 5, "order": "fair"}},
       "rules": [{"queues": ["tenant", "all"]}]}""";

  private final Policy policy;
  private final Scheduler scheduler;
  private final Deque<Client> running = new ArrayDeque<>();

  private ScaleBenchmark(String json) throws InvalidPolicyException {
    policy = PolicyReader.read("benchmark", json, false);
    scheduler = new Scheduler(policy, Ticker.SYSTEM, () -> {});
    scheduler.lock().lock();
  }

  public static void main(String[] args) throws Exception {
    new ScaleBenchmark(BATCH).run(1000, Priority.BATCH, false);
    new ScaleBenchmark(PARTITIONS).run(1000, Priority.INTERACTIVE, true);
    var table = new Table("waiting", "a hand-over, ns", "bytes for each", "KB left afterwards");
    for (int size : new int[] {200, 2000, 20_000}) {
      double[] row = new ScaleBenchmark(BATCH).run(size, Priority.BATCH, false);
      table.row("%,d batch statements".formatted(size), "%,.0f", row);
    }
    for (int size : new int[] {1000, 10_000, 100_000}) {
      double[] row = new ScaleBenchmark(PARTITIONS).run(size, Priority.INTERACTIVE, true);
      table.row("%,d partitions, one statement each".formatted(size), "%,.0f", row);
    }
  }

  private double[] run(int size, Priority priority, boolean partitioned)
      throws InterruptedException {
    long before = Heap.used();
    Chain shared = chain(priority, "");
    for (int i = 0; i < size; i++) {
      new Client(partitioned ? chain(priority, "tenant-" + i) : shared).arrive();
    }
    long full = Heap.used();
    long start = System.nanoTime();
    for (int i = 0; i < HAND_OVERS; i++) {
      Client client = running.remove();
      client.leave();
      client.arrive();
    }
    double nanos = (double) (System.nanoTime() - start) / HAND_OVERS;
    while (!running.isEmpty()) {
      running.remove().leave();
    }
    for (int i = 0; i < 4; i++) {
      Thread.sleep(110);
      scheduler.sweep();
    }
    long left = Heap.used() - before;
    scheduler.lock().unlock();
    return new double[] {nanos, (double) (full - before) / size, Math.max(0, left) / 1024.0};
  }

  private Chain chain(Priority priority, String partition) {
    Request request = new Request("app", false, "", "", priority, partition, Map.of());
    return new Chain(policy, policy.route(request, SQL));
  }

  private final class Client implements Admission.Owner {
    private final Admission admission = new Admission(this);
    private final Chain chain;

    Client(Chain chain) {
      this.chain = chain;
    }

    void arrive() {
      if (scheduler.admit(admission, chain, 0, Applicant.ORDINARY) instanceof Decision.Run) {
        granted();
      }
    }

    void leave() {
      scheduler.release(admission);
    }

    @Override
    public Chain.Source waitingStatement() {
      return () -> chain;
    }

    @Override
    public void granted() {
      running.add(this);
    }

    @Override
    public void decided(Decision decision) {
      throw new IllegalStateException(decision.toString());
    }
  }
}
