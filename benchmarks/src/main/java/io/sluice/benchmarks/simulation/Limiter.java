package io.sluice.benchmarks.simulation;

import com.netflix.concurrency.limits.Limit;
import io.sluice.internal.limit.DynamicLimit;

/** A limit under test. */
interface Limiter {
  int limit();

  default void ended(long now, long fingerprint, long nanos, int running) {}

  default void tick(long now, int running, int waiting, long ended, boolean reached) {}

  static Limiter fixed(int limit) {
    return () -> limit;
  }

  /** Sluice's limit, which like in the driver gets only a sample of the statements. */
  static Limiter sluice(int ceiling) {
    var limit = new DynamicLimit(ceiling, 0);
    return new Limiter() {
      private static final double SAMPLES_PER_TICK = 500;
      private double share = 1;
      private double due;

      @Override
      public int limit() {
        return limit.limit();
      }

      @Override
      public void ended(long now, long fingerprint, long nanos, int running) {
        due += share;
        if (due >= 1) {
          due--;
          limit.sample(fingerprint, nanos, running);
        }
      }

      @Override
      public void tick(long now, int running, int waiting, long ended, boolean reached) {
        share = Math.min(1, SAMPLES_PER_TICK / ended);
        limit.tick(now, running, waiting, ended, reached);
      }
    };
  }

  static Limiter netflix(Limit limit) {
    return new Limiter() {
      @Override
      public int limit() {
        return limit.getLimit();
      }

      @Override
      public void ended(long now, long fingerprint, long nanos, int running) {
        limit.onSample(now - nanos, nanos, running, false);
      }
    };
  }
}
