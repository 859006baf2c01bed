package io.sluice.internal.limit;

import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How long the crowd's admissions took under one limit. Times are in seconds.
 *
 * <p>Admissions that began under the previous limit say nothing of this one, so nothing is recorded
 * until they have had time to end.
 */
final class Measurement {
  private static final double SHORTEST = 0.19;
  private static final int ENOUGH_SAMPLES = 24;

  /** One flow's timings. */
  private static final class Timings {
    private int count;
    private double sum;
    private double squares;

    double mean() {
      return sum / count;
    }

    /** Returns the squared relative error of the mean. A few timings that agree prove little. */
    double relativeVariance() {
      return (Math.max(0, squares / (mean() * mean()) - count) + 0.25) / count / count;
    }
  }

  /**
   * What running more at once bought.
   *
   * @param concurrency how many times more admissions were held
   * @param throughput how many times more work was done
   * @param error the relative standard error of the throughput
   */
  record Gain(double concurrency, double throughput, double error) {
    /** Returns the throughput with the benefit of the doubt, which goes to the higher limit. */
    double likelyThroughput() {
      return throughput * (1 + Math.max(0, error - 0.05));
    }
  }

  private final IdentityHashMap<FlowLoad, Timings> byFlow = new IdentityHashMap<>();
  private double settledFor;
  private boolean settled;
  private double age;
  private double seconds;
  private double slotSeconds;
  private double ownSlotSeconds;
  private double heldSeconds;
  private int samples;

  Measurement(boolean settled) {
    this.settled = settled;
  }

  void add(FlowLoad flow, double held) {
    if (settled) {
      Timings timings = byFlow.computeIfAbsent(flow, key -> new Timings());
      timings.count++;
      timings.sum += held;
      timings.squares += held * held;
      heldSeconds += held;
      samples++;
    }
  }

  /**
   * Lets time pass.
   *
   * @param draining whether more are running than the limit allows
   */
  void pass(double elapsed, int running, double ownShare, boolean draining, double latency) {
    age += elapsed;
    if (settled) {
      seconds += elapsed;
      slotSeconds += elapsed * running;
      ownSlotSeconds += elapsed * running * ownShare;
    } else {
      // Overdrafts can keep a queue above its limit for good, so draining gets only so long.
      settledFor = draining && age < SHORTEST + 3 * latency ? 0 : settledFor + elapsed;
      settled = settledFor >= latency;
    }
  }

  boolean isSettled() {
    return settled;
  }

  double age() {
    return age;
  }

  /** Returns the mean number of admissions held. */
  double running() {
    return seconds == 0 ? 0 : slotSeconds / seconds;
  }

  /** Returns the mean length of the admissions, or 0 if none has ended. */
  double latency() {
    return samples == 0 ? 0 : heldSeconds / samples;
  }

  /** Returns whether it has gone on for as long as is useful. */
  boolean isComplete(double latency) {
    boolean enough = samples >= ENOUGH_SAMPLES && isSteady();
    return seconds >= Math.max(SHORTEST, enough ? latency : 0.5 + 3 * latency);
  }

  /**
   * Returns whether the admissions that ended explain the slots that were held, as Little's law has
   * it.
   */
  boolean isSteady() {
    return samples > 0 && heldSeconds > 0.7 * ownSlotSeconds && heldSeconds < 1.5 * ownSlotSeconds;
  }

  /** Returns whether a flow's admissions took clearly longer here than under a lower limit. */
  boolean slows(FlowLoad flow, Measurement lower) {
    Timings ours = byFlow.get(flow);
    Timings theirs = lower.byFlow.get(flow);
    return ours != null
        && theirs != null
        && ours.mean() / theirs.mean() > Math.pow(running() / lower.running(), 0.6);
  }

  /** Returns whether a flow's admissions clearly took no longer here than under a lower limit. */
  boolean spares(FlowLoad flow, Measurement lower) {
    Timings ours = byFlow.get(flow);
    Timings theirs = lower.byFlow.get(flow);
    if (ours == null || theirs == null) {
      return false;
    }
    double doubt =
        Math.max(0, Math.sqrt(ours.relativeVariance() + theirs.relativeVariance()) - 0.2);
    return ours.mean() / theirs.mean() * (1 + doubt) < Math.pow(running() / lower.running(), 0.25);
  }

  /**
   * Compares this with a measurement under a lower limit, flow by flow. By Little's law, throughput
   * is the admissions held over their length, which is far less noisy than a count of those ended.
   *
   * @return null if the two have too little in common
   */
  @Nullable Gain over(Measurement lower) {
    double inCommon = 0;
    double workAtLowerSpeed = 0;
    double variance = 0;
    for (Map.Entry<FlowLoad, Timings> entry : byFlow.entrySet()) {
      Timings ours = entry.getValue();
      Timings theirs = lower.byFlow.get(entry.getKey());
      if (theirs != null) {
        double work = ours.count * theirs.mean();
        inCommon += ours.sum;
        workAtLowerSpeed += work;
        variance += work * work * (ours.relativeVariance() + theirs.relativeVariance());
      }
    }
    if (inCommon <= heldSeconds / 2 || lower.running() == 0) {
      return null;
    }
    double concurrency = running() / lower.running();
    return new Gain(
        concurrency,
        concurrency * workAtLowerSpeed / inCommon,
        Math.sqrt(variance) / workAtLowerSpeed);
  }
}
