package io.sluice.benchmarks.harm;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Makes a workload from a seed. Its time is cut into one to three phases, each with one or two
 * patterns, so the load shifts abruptly. In half of the workloads, lookups arrive throughout.
 */
final class WorkloadGenerator {
  private WorkloadGenerator() {}

  static Workload generate(long seed, Scale scale) {
    SplittableRandom random = new SplittableRandom(seed).split();
    int cores = scale.cores().get(random.nextInt(scale.cores().size()));
    double seconds = random.nextInt(scale.fewestSeconds(), scale.mostSeconds() + 1);
    int phases = random.nextInt(1, 4);
    int kinds = Patterns.ALL.size();
    List<Group> groups = new ArrayList<>();
    int patterns = 0;
    for (int phase = 0; phase < phases; phase++) {
      double from = seconds * phase / phases;
      double to = seconds * (phase + 1) / phases;
      for (int left = random.nextInt(1, 3); left > 0; left--) {
        // The very last pattern goes by the seed, so that a dozen seeds in a row have them all.
        boolean last = phase == phases - 1 && left == 1;
        int kind = last ? Math.floorMod(seed, kinds) : random.nextInt(kinds);
        var maker = new Patterns(random, scale, cores, patterns++, from, to);
        groups.addAll(Patterns.ALL.get(kind).apply(maker));
      }
    }
    if (random.nextBoolean()) {
      groups.addAll(new Patterns(random, scale, cores, patterns, 0, seconds).lookups());
    }
    return new Workload(
        seed, cores, seconds, groups.stream().map(group -> bounded(group, cores, scale)).toList());
  }

  /** Gives a closed loop time to think if it could otherwise take more steps than the scale has. */
  private static Group bounded(Group group, int cores, Scale scale) {
    if (!(group.pacing() instanceof Pacing.ClosedLoop)) {
      return group;
    }
    double allowedPerMilli =
        scale.mostSteps() / group.script().size() / ((group.to() - group.from()) * 1000);
    if (mostScriptsPerMilli(group, cores) <= allowedPerMilli) {
      return group;
    }
    List<Step> script = new ArrayList<>(group.script());
    script.add(new Step.Think(Length.of(group.clients() / allowedPerMilli)));
    return group.withScript(List.copyOf(script));
  }

  /** The clients, the cores and the locked rows each bound the rate of a closed loop. */
  private static double mostScriptsPerMilli(Group group, int cores) {
    double cpu = 0;
    double idle = 0;
    double beforeLock = 0;
    double rows = Double.POSITIVE_INFINITY;
    for (Step step : group.script()) {
      if (step instanceof Step.Cpu query) {
        cpu += query.length().meanMillis();
      } else if (step instanceof Step.OnAnotherThread other) {
        cpu += other.query().length().meanMillis();
      } else if (step instanceof Step.OpenCursor cursor) {
        cpu += cursor.rows() * cursor.eachRow().meanMillis();
      } else if (step instanceof Step.Sleep sleep) {
        idle += sleep.length().meanMillis();
      } else if (step instanceof Step.Think think) {
        idle += think.length().meanMillis();
      } else if (step instanceof Step.Lock lock) {
        beforeLock = cpu + idle;
        rows = lock.rows();
        cpu += Step.SHORTEST_MILLIS;
      }
    }
    double total = cpu + idle;
    return Math.min(group.clients() / total, Math.min(cores / cpu, rows / (total - beforeLock)));
  }
}
