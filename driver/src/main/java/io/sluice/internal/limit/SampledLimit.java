package io.sluice.internal.limit;

import org.jspecify.annotations.Nullable;

/** Feeds a {@link DynamicLimit}, and picks the statements that are worth reading a clock for. */
public final class SampledLimit implements Limit {
  private static final int SAMPLES_PER_TICK = 500;

  private final DynamicLimit limit;
  private long ended;
  private boolean reached;
  private long stride = 1;
  private long untilSample;

  public SampledLimit(int ceiling, long now) {
    limit = new DynamicLimit(ceiling, now);
  }

  public void setCeiling(int ceiling) {
    limit.ceiling(ceiling);
  }

  @Override
  public int slots() {
    return limit.limit();
  }

  @Override
  public boolean wantsSample() {
    if (--untilSample > 0) {
      return false;
    }
    // The varying step keeps a transaction of `stride` statements from showing only one of them.
    untilSample = stride == 1 ? 1 : stride - 1 + ended % 3;
    return true;
  }

  @Override
  public void taken(int running) {
    reached |= running >= slots();
  }

  @Override
  public void ended(long fingerprint, long nanos, int running) {
    ended++;
    if (nanos >= 0) {
      limit.sample(fingerprint, nanos, running);
    }
  }

  @Override
  public void tick(long now, @Nullable Load load) {
    if (load != null && ended + load.running() + load.waiting() > 0) {
      long endedAnywhere =
          Math.max(Math.round(ended / load.sampledShare()), load.movedElsewhere() ? 1 : 0);
      limit.tick(
          now, load.running(), load.waiting(), endedAnywhere, reached || load.running() >= slots());
    }
    stride = Math.max(1, ended / SAMPLES_PER_TICK);
    untilSample = Math.min(untilSample, stride);
    ended = 0;
    reached = false;
  }

  @Override
  public void adopt(int slots) {
    limit.adopt(slots);
  }
}
