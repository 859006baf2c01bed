package io.sluice.internal.queue;

import io.sluice.internal.limit.DynamicLimit;
import org.jspecify.annotations.Nullable;

/**
 * Feeds one instance's {@link DynamicLimit}, and picks the statements worth reading a clock for.
 */
final class LoadMeter {
  private static final int SAMPLES_PER_TICK = 500;

  final DynamicLimit dynamicLimit;
  private long ended;
  private boolean reached;
  private long stride = 1;
  private long untilSample;
  private long lastUsed;

  LoadMeter(int ceiling, long now) {
    dynamicLimit = new DynamicLimit(ceiling, now);
    lastUsed = now;
  }

  long lastUsed() {
    return lastUsed;
  }

  void reached() {
    reached = true;
  }

  boolean wantsSample() {
    if (--untilSample > 0) {
      return false;
    }
    // The varying step keeps a transaction of `stride` statements from showing only one of them.
    untilSample = stride == 1 ? 1 : stride - 1 + ended % 3;
    return true;
  }

  void ended() {
    ended++;
  }

  void tick(long now, int running, int waiting, @Nullable SharedQueue shared) {
    if (ended == 0 && running == 0 && waiting == 0) {
      return;
    }
    lastUsed = now;
    if (shared == null) {
      dynamicLimit.tick(now, running, waiting, ended, reached || running >= dynamicLimit.limit());
    } else {
      shared.tick(dynamicLimit, ended, reached, now);
    }
    stride = Math.max(1, ended / SAMPLES_PER_TICK);
    untilSample = Math.min(untilSample, stride);
    ended = 0;
    reached = false;
  }
}
