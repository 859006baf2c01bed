package io.sluice.benchmarks.incidents;

import java.util.List;
import java.util.function.Function;

/**
 * Prints a table for each scenario. The arguments name scenarios and stacks in any order, as in
 * {@code bad-plan url}, and where they name none of either, all are run. A stack that is judged
 * against a rival brings that rival with it. {@code -Dtrace=true} follows each run as it goes.
 */
public final class IncidentsBenchmark {
  private static final List<Scenario> SCENARIOS =
      List.of(
          new QuickBesideSlow(),
          new BadPlan(),
          new Deadlines("deadlines-5ms", 1, 5),
          new Deadlines("deadlines-200ms", 1, 200),
          new Deadlines("deadlines-five", 5, 5),
          new UnrelatedRead(),
          new SlowStatements(),
          new QuickLookups(),
          new HealthyWorkloads(),
          new HotRows(),
          new TenantLookups(),
          new TenantShares());
  private static final List<StackKind> STACKS = List.of(StackKind.values());

  private IncidentsBenchmark() {}

  public static void main(String[] args) throws Exception {
    List<String> words = List.of(args);
    List<String> scenarioNames = SCENARIOS.stream().map(Scenario::name).toList();
    List<String> stackNames = STACKS.stream().map(StackKind::argument).toList();
    if (!words.stream().allMatch(w -> scenarioNames.contains(w) || stackNames.contains(w))) {
      System.err.println("The scenarios are: " + String.join(" ", scenarioNames));
      System.err.println("The stacks are: " + String.join(" ", stackNames));
      System.exit(2);
    }
    try (var testbed = new Testbed(chosen(STACKS, StackKind::argument, words))) {
      warmUp(testbed);
      for (Scenario scenario : chosen(SCENARIOS, Scenario::name, words)) {
        System.out.printf("%n### %s%n%n%s%n", scenario.name(), scenario.description());
        scenario.run(testbed);
      }
    }
  }

  private static <T> List<T> chosen(List<T> all, Function<T, String> name, List<String> words) {
    List<T> named = all.stream().filter(each -> words.contains(name.apply(each))).toList();
    return named.isEmpty() ? all : named;
  }

  /** Runs every stack's code, with and without waiting, so that no run pays for compiling it. */
  private static void warmUp(Testbed testbed) throws Exception {
    for (StackKind kind : List.of(StackKind.POOL, StackKind.DATA_SOURCE, StackKind.URL)) {
      try (Run run = testbed.newRun(kind)) {
        run.clients("warm-up", 48, Weight.LIGHT, Request.of(Shop::lookUp)).run(0, 1.5);
        run.clients("warm-up", 48, Weight.LIGHT, Request.of(Shop::transfer)).run(0, 1);
      }
    }
  }
}
