package io.sluice.benchmarks.incidents;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.sluice.Scope;
import io.sluice.Sluice;
import io.sluice.benchmarks.CpuCalibration;
import io.sluice.benchmarks.Table;
import io.sluice.benchmarks.Timeline;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** More requests arrive than the database can answer, and each is worthless after a second. */
final class Deadlines implements Scenario {
  private static final Duration DEADLINE = Duration.ofSeconds(1);
  private static final double DEADLINE_SECONDS = DEADLINE.toMillis() / 1000.0;

  /** A stretch at one load. Counting begins once a backlog has had time to reach the deadline. */
  private record Stage(double load, double from, double countFrom, double to) {
    Schedule schedule(double capacity) {
      return Schedule.of(load * capacity, from, to);
    }

    double percentInTime(Answers answers, double capacity) {
      int inTime = answers.within(DEADLINE_SECONDS * 1000).answeredBetween(countFrom, to).count();
      return 100 * inTime / (capacity * (to - countFrom));
    }
  }

  private static final Stage CALM = new Stage(0.7, 0, 0, 3);
  private static final Stage TWICE = new Stage(2, 3, 5, 9);
  private static final Stage THRICE = new Stage(3, 9, 10, 14);

  private final String name;
  private final int statements;
  private final int millis;

  /** Each request is that many statements, and each of them takes that much CPU. */
  Deadlines(String name, int statements, int millis) {
    this.name = name;
    this.statements = statements;
    this.millis = millis;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String description() {
    return """
        Requests of %s of %d ms have a deadline of 1 s. The load is 70%% of the capacity, then
        twice it, then three times. At 70%% nothing should be refused. Later, the answers in time should be
        85%% of the capacity."""
        .formatted(statements == 1 ? "one statement" : statements + " statements", millis);
  }

  @Override
  public void run(Testbed testbed) throws Exception {
    var table =
        new Table(
            "Stack",
            "Capacity, requests/s",
            "Refused at 70%",
            "In time at 70%",
            "In time at 2 times, share of capacity",
            "At 3 times");
    List<Job> jobs = jobs(testbed);
    for (StackKind kind : testbed.unsplitStacks()) {
      double capacityBefore = capacity(testbed, jobs);
      Answers answers = send(testbed, kind, jobs, capacityBefore);
      // The machine's speed may have drifted during the run.
      double capacity = (capacityBefore + capacity(testbed, jobs)) / 2;
      Answers calm = answers.dueBetween(CALM.countFrom(), CALM.to());
      table.formattedRow(
          "%s | %,.1f | %,d | %.1f%% | %.0f%% | %.0f%%",
          kind.title(),
          capacity,
          calm.failed().count(),
          calm.percentWithin(DEADLINE_SECONDS * 1000),
          TWICE.percentInTime(answers, capacity),
          THRICE.percentInTime(answers, capacity));
    }
  }

  private static Answers send(Testbed testbed, StackKind kind, List<Job> jobs, double capacity)
      throws Exception {
    Stack.Settings settings =
        kind.usesSluice() ? Stack.Settings.DEFAULT : new Stack.Settings(null, DEADLINE);
    try (Run run = testbed.newRun(kind, settings)) {
      // There are threads enough for every request to wait until its deadline.
      int threads = (int) (1.2 * THRICE.load() * capacity * DEADLINE_SECONDS) + 20;
      Request request = kind.usesSluice() ? inScope(jobs) : untilDeadline(jobs);
      Arrivals arrivals = run.arrivals("requests", threads, Weight.HEAVY, request);
      Schedule schedule =
          CALM.schedule(capacity).then(TWICE.schedule(capacity)).then(THRICE.schedule(capacity));
      return arrivals.start(Timeline.startingIn(0.5), schedule).await(0);
    }
  }

  private static Request inScope(List<Job> jobs) {
    Request request = untilDeadline(jobs);
    return (line, lateSeconds) -> {
      try (Scope scope = Sluice.scope().timeout(timeLeft(lateSeconds)).open()) {
        request.send(line, lateSeconds);
      }
    };
  }

  /** On every stack, the application sends no further statement once the deadline has passed. */
  private static Request untilDeadline(List<Job> jobs) {
    return (line, lateSeconds) -> {
      Timeline sinceDue = Timeline.startingIn(-lateSeconds);
      for (Job job : jobs) {
        timeLeft(sinceDue.now());
        line.run(job);
      }
    };
  }

  /** Throws if no time is left. */
  @CanIgnoreReturnValue
  private static Duration timeLeft(double secondsSinceDue) throws SQLException {
    long nanos = (long) ((DEADLINE_SECONDS - secondsSinceDue) * 1e9);
    if (nanos <= 0) {
      throw new SQLTimeoutException("The application gave up at its deadline");
    }
    return Duration.ofNanos(nanos);
  }

  private static double capacity(Testbed testbed, List<Job> jobs) throws Exception {
    try (Run bare = testbed.newRun(StackKind.NO_LIMIT)) {
      return bare.capacity(
          (line, lateSeconds) -> {
            for (Job job : jobs) {
              line.run(job);
            }
          });
    }
  }

  /** The statements of a request, which have a fingerprint each. */
  private List<Job> jobs(Testbed testbed) throws Exception {
    int rounds;
    try (Run bare = testbed.newRun(StackKind.NO_LIMIT)) {
      rounds = (int) (millis * CpuCalibration.roundsPerMilli(bare.connectDirectly(), sql(0)));
    }
    return IntStream.range(0, statements)
        .mapToObj(Deadlines::sql)
        .<Job>map(sql -> connection -> Shop.execute(connection, sql, rounds))
        .toList();
  }

  static String sql(int step) {
    return "SELECT count(md5(i::text)) AS step_%d FROM (SELECT generate_series(1, ?) AS i) AS s"
        .formatted(step);
  }
}
