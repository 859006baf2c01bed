package io.sluice.benchmarks.harm;

import io.sluice.testing.MariaDbServer;
import io.sluice.testing.PostgresServer;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Compares generated workloads with Sluice and without it. The arguments name databases, and a seed
 * or a range of seeds, as in {@code simulated 17} or {@code postgres mariadb 1-4}. By default a
 * thousand seeds are simulated, and a dozen run on each real server.
 *
 * <p>{@code -Dtrace=true} follows each run as it goes. {@code -Drounds=3} runs each workload three
 * times each way on a real server, in turns, which tells a loss from a drift in the machine's
 * speed.
 */
public final class HarmBenchmark {
  private static final List<String> DATABASES = List.of("simulated", "postgres", "mariadb");
  private static final String SEEDS = "\\d{1,9}(-\\d{1,9})?";
  private static final String SIMULATED_SEEDS = "1-1000";
  private static final String REAL_SEEDS = "1-12";
  private static final int ROUNDS = Math.max(1, Integer.getInteger("rounds", 1));

  private HarmBenchmark() {}

  public static void main(String[] args) throws Exception {
    List<String> named = Stream.of(args).filter(DATABASES::contains).toList();
    Optional<String> seeds = Stream.of(args).filter(word -> word.matches(SEEDS)).findFirst();
    if (named.size() + seeds.stream().count() < args.length
        || seeds.filter(range -> seeds(range).length == 0).isPresent()) {
      System.err.println(
          "The arguments are: [" + String.join("] [", DATABASES) + "] [SEED[-SEED]]");
      System.exit(2);
    }
    List<String> databases = named.isEmpty() ? DATABASES : named;
    if (databases.contains("simulated")) {
      compare(
          new SimulatedRunner("Sluice's scheduler", SluiceScheduler::new),
          seeds.orElse(SIMULATED_SEEDS),
          1);
    }
    if (databases.contains("postgres")) {
      try (PostgresServer server = PostgresServer.start()) {
        warmUpAndCompare(RealRunner.on(server), seeds.orElse(REAL_SEEDS));
      }
    }
    if (databases.contains("mariadb")) {
      warmUpAndCompare(RealRunner.on(MariaDbServer.shared()), seeds.orElse(REAL_SEEDS));
    }
  }

  private static void warmUpAndCompare(RealRunner runner, String seeds) throws Exception {
    runner.warmUp();
    compare(runner, seeds, ROUNDS);
  }

  private static void compare(Runner runner, String seeds, int rounds) throws Exception {
    var report = new Report(runner.title());
    for (long seed : seeds(seeds)) {
      report.add(Comparison.of(runner, WorkloadGenerator.generate(seed, runner.scale()), rounds));
    }
    report.finish();
  }

  private static long[] seeds(String range) {
    String[] ends = range.split("-", -1);
    return LongStream.rangeClosed(Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1]))
        .toArray();
  }
}
