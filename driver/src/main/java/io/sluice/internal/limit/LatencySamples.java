package io.sluice.internal.limit;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How long statements took over a stretch of time, by fingerprint. Times are in seconds.
 *
 * <p>Fingerprints are hashed into a fixed number of groups. That bounds memory with no eviction,
 * and a collision only adds spread, which comparisons report as error.
 */
final class LatencySamples {
  private static final int GROUP_BITS = 8;

  /** One fingerprint can stand for very different work, as its parameters change. */
  private static final double MAX_SIMILAR_FACTOR = 8;

  private final Map<Integer, Group> groups = new HashMap<>();
  private int samples;
  private double inDatabase;
  private double runningSum;
  private long ended;
  private double seconds;

  /** How many times slower the same statements ran, and the standard error of its logarithm. */
  record Slowdown(double factor, double error) {
    boolean surelyAbove(double bound) {
      return Math.log(factor / bound) > 2 * error;
    }

    boolean surelyBelow(double bound) {
      return Math.log(bound / factor) > 2 * error;
    }
  }

  void sample(long fingerprint, double took, int running) {
    int key = (int) ((fingerprint * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - GROUP_BITS));
    group(key).add(1, took, took * took);
    samples++;
    inDatabase += took;
    runningSum += running;
  }

  /** Records elapsed time, and how many statements ended in it, whether sampled or not. */
  void pass(double elapsed, long endedMeanwhile) {
    seconds += elapsed;
    ended += endedMeanwhile;
  }

  void addAll(LatencySamples other) {
    other.groups.forEach((key, theirs) -> group(key).add(theirs.count, theirs.sum, theirs.squares));
    samples += other.samples;
    inDatabase += other.inDatabase;
    runningSum += other.runningSum;
    pass(other.seconds, other.ended);
  }

  int samples() {
    return samples;
  }

  double seconds() {
    return seconds;
  }

  /** The mean number of admissions held. */
  double running() {
    return samples == 0 ? 0 : runningSum / samples;
  }

  /** The mean number of statements in the database: the admissions, less the idle ones. */
  double busy() {
    return inDatabase * Math.max(1, (double) ended / samples) / seconds;
  }

  /** Compares the latency of the same fingerprints. Returns null if too few are in common. */
  @Nullable Slowdown against(LatencySamples other) {
    double ourTime = 0;
    double theirTime = 0;
    double ourVariance = 0;
    double theirVariance = 0;
    double inCommon = 0;
    for (var entry : groups.entrySet()) {
      Group ours = entry.getValue();
      Group theirs = other.groups.get(entry.getKey());
      if (theirs != null) {
        double weight = Math.min(ours.count, theirs.count);
        ourTime += weight * ours.mean();
        theirTime += weight * theirs.mean();
        ourVariance += weight * weight * ours.varianceOfMean();
        theirVariance += weight * weight * theirs.varianceOfMean();
        inCommon += ours.sum;
      }
    }
    if (inCommon <= inDatabase / 4) {
      return null;
    }
    double error =
        Math.sqrt(ourVariance / (ourTime * ourTime) + theirVariance / (theirTime * theirTime));
    return new Slowdown(ourTime / theirTime, error);
  }

  /** Whether both ran the same statements, at speeds that their concurrency could explain. */
  boolean resembles(LatencySamples other) {
    Slowdown slowdown = against(other);
    double crowding = running() / other.running();
    return slowdown != null
        && slowdown.factor() < MAX_SIMILAR_FACTOR * Math.max(1, crowding)
        && slowdown.factor() > Math.min(1, crowding) / MAX_SIMILAR_FACTOR;
  }

  private Group group(int key) {
    return groups.computeIfAbsent(key, unused -> new Group());
  }

  private static final class Group {
    int count;
    double sum;
    double squares;

    void add(int moreCount, double moreSum, double moreSquares) {
      count += moreCount;
      sum += moreSum;
      squares += moreSquares;
    }

    double mean() {
      return sum / count;
    }

    /** Assumes one more sample, a whole mean away, so that a few that agree prove little. */
    double varianceOfMean() {
      return (Math.max(0, squares - sum * mean()) + mean() * mean()) / count / count;
    }
  }
}
