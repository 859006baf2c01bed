package io.sluice.benchmarks.simulation;

import io.sluice.internal.flow.Flow;
import io.sluice.internal.flow.FlowTable;
import io.sluice.internal.limit.DynamicLimit;
import io.sluice.internal.limit.Limit;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** A limit under test. Times are in nanoseconds. */
interface Limiter {
  int limit();

  /** A client has got a slot for a transaction that begins with this fingerprint. */
  default void admitted(int client, long now, long fingerprint, int running) {}

  default void statementEnded(int client, long now, long nanos, int running) {}

  default void released(int client, long now) {}

  default void tick(long now, int running, int waiting) {}

  static Limiter fixed(int limit) {
    return () -> limit;
  }

  /** Sluice's limit, as a first-come queue uses it. */
  static Limiter sluice(int ceiling) {
    DynamicLimit limit = new DynamicLimit(0);
    limit.configure(ceiling, false);
    return new Limiter() {
      private record Held(Flow flow, Flow group, long since) {}

      private final FlowTable flows = new FlowTable();
      private final Map<Integer, Held> held = new HashMap<>();
      private final Map<Integer, Long> firstStatements = new HashMap<>();

      @Override
      public int limit() {
        return limit.slots();
      }

      @Override
      public void admitted(int client, long now, long fingerprint, int running) {
        Flow flow = flows.get(0, fingerprint);
        held.put(client, new Held(flow, flow.group(), now));
        limit.taken(flow.group(), true, running, now);
      }

      @Override
      public void statementEnded(int client, long now, long nanos, int running) {
        if (firstStatements.putIfAbsent(client, nanos) == null) {
          Objects.requireNonNull(held.get(client)).flow.statementEnded(nanos);
        }
      }

      @Override
      public void released(int client, long now) {
        Held ended = Objects.requireNonNull(held.remove(client));
        long first = Objects.requireNonNull(firstStatements.remove(client));
        limit.freed(ended.group, new Limit.Sample(now - ended.since, 0, first, -1), now);
      }

      @Override
      public void tick(long now, int running, int waiting) {
        limit.tick(now, new Limit.Load(running, waiting, 1, false));
      }
    };
  }

  static Limiter netflix(com.netflix.concurrency.limits.Limit limit) {
    return new Limiter() {
      @Override
      public int limit() {
        return limit.getLimit();
      }

      @Override
      public void statementEnded(int client, long now, long nanos, int running) {
        limit.onSample(now - nanos, nanos, running, false);
      }
    };
  }
}
