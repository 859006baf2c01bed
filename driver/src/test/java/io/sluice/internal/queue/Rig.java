package io.sluice.internal.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.policy.Policy;
import io.sluice.internal.queue.stats.QueueState;
import io.sluice.internal.sql.SqlFacts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A scheduler on a manual clock, driven by named statements from one thread. */
final class Rig implements AutoCloseable {
  private static final SqlFacts SQL = Fixtures.sql("SELECT * FROM t");

  final ManualTicker ticker = new ManualTicker();
  final Scheduler scheduler;
  final Map<String, Admission> admissions = new LinkedHashMap<>();
  private final List<String> events = new ArrayList<>();

  Rig(String policy) {
    scheduler = new Scheduler(Fixtures.policy(policy), ticker, () -> {});
    scheduler.lock().lock();
  }

  /** Returns {@code running}, {@code queued} or {@code full}. */
  String submit(String id, String who) {
    // What follows a `#` tells the flows of one user apart.
    long fingerprint = who.contains("#") ? who.substring(who.indexOf('#')).hashCode() : 0;
    String user = who.replaceFirst("#.*", "");
    Decision decision =
        scheduler.admit(admission(id, user), chain(user), fingerprint, Applicant.ORDINARY);
    if (decision instanceof Decision.Run) {
      return "running";
    } else if (decision instanceof Decision.Wait) {
      return "queued";
    }
    admissions.remove(id);
    return "full";
  }

  Chain chain(String who) {
    return Fixtures.chain(scheduler.policy(), who, SQL);
  }

  Admission admission(String id, String who) {
    Admission admission = new Admission(new Recorder(id, who));
    admissions.put(id, admission);
    return admission;
  }

  /** Ends a statement, running or waiting, and returns those that this starts. */
  List<String> end(String id) {
    scheduler.release(admissions.remove(id));
    return events();
  }

  List<String> pass(Duration time) {
    ticker.advance(time);
    scheduler.sweep();
    return events();
  }

  List<String> apply(Policy policy) {
    scheduler.apply(policy);
    return events();
  }

  /** Who started, or with its reason was refused, since this was last asked. */
  List<String> events() {
    List<String> taken = List.copyOf(events);
    events.clear();
    return taken;
  }

  QueueState queue(String name) {
    return scheduler.views().describe().stream()
        .filter(queue -> queue.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  /**
   * Runs steps, one a line or between semicolons, each {@code action -> what it must start}:
   *
   * <pre>
   * a1 a2 by ann -> running     submits, and expects that outcome of each
   * end a1 -> b1 b2
   * pass PT1S ->
   * </pre>
   */
  void run(String script) {
    for (String step : script.split("[;\n]", -1)) {
      if (step.isBlank()) {
        continue;
      }
      String[] sides = step.split("->", -1);
      List<String> words = List.of(sides[0].strip().split(" +", -1));
      String expected = sides[1].strip();
      switch (words.get(0)) {
        case "end" -> assertThat(String.join(" ", end(words.get(1)))).as(step).isEqualTo(expected);
        case "pass" ->
            assertThat(String.join(" ", pass(Duration.parse(words.get(1)))))
                .as(step)
                .isEqualTo(expected);
        default -> {
          for (String id : words.subList(0, words.size() - 2)) {
            assertThat(submit(id, words.get(words.size() - 1))).as(step).isEqualTo(expected);
          }
          assertThat(events()).as(step).isEmpty();
        }
      }
    }
  }

  @Override
  public void close() {
    admissions.values().forEach(scheduler::release);
    for (int i = 0; i < 6; i++) {
      pass(Duration.ofDays(1));
    }
    Fixtures.assertNothingLeft(scheduler);
    scheduler.lock().unlock();
  }

  private final class Recorder implements Admission.Owner {
    private final String id;

    private final String who;

    Recorder(String id, String who) {
      this.id = id;
      this.who = who;
    }

    @Override
    public Chain.Source waitingStatement() {
      return () -> chain(who);
    }

    @Override
    public void granted() {
      events.add(id);
    }

    @Override
    public void decided(Decision decision) {
      admissions.remove(id);
      events.add(id + ":" + ((Decision.Reject) decision).refusal().reason());
    }
  }
}
