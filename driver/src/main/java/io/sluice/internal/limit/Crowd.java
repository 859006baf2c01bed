package io.sluice.internal.limit;

import io.sluice.internal.flow.Flow;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * The flows in one dynamic queue, and which of them are the crowd: the flows that run many
 * admissions at once, and to which the limit applies. The others are quick or sparse, and show by
 * their speed whether the database has room. Times are in seconds.
 */
final class Crowd {
  /** Flows whose admissions differ in length by less than this factor are alike. */
  private static final double ALIKE = 5;

  /** Waiting for a slot would cost quicker admissions more than a limit could gain. */
  static final double QUICKEST_WORTH_LIMITING = 0.002;

  /** So it would cost quick admissions that come more often than this in a second. */
  private static final double HIGHEST_RATE_WORTH_LIMITING = 8000;

  /** When this share of the quick flows' statements is late, the database is overloaded. */
  private static final double LATE_SHARE = 0.2;

  private static final double FORGET_AFTER = 30;
  private static final int MANY_FLOWS = 1000;
  private static final double LONGEST_LATENCY = 30;

  private final IdentityHashMap<Flow, FlowLoad> flows = new IdentityHashMap<>();
  private final Set<FlowLoad> members = Collections.newSetFromMap(new IdentityHashMap<>());
  private int running;

  private double latency;

  FlowLoad load(Flow flow) {
    return flows.computeIfAbsent(flow, FlowLoad::new);
  }

  boolean contains(Flow flow) {
    return members.contains(flows.get(flow));
  }

  boolean contains(FlowLoad load) {
    return members.contains(load);
  }

  /** Returns the number of slots that the crowd holds. */
  int running() {
    return running;
  }

  /** Returns the length of the admissions that hold the crowd's slots, as of the last tick. */
  double latency() {
    return latency;
  }

  /** Returns the same, or more if a flow's running admissions have already taken longer. */
  double latencySoFar(long now) {
    return members.stream().mapToDouble(load -> load.running() * load.latency(now)).sum()
        / Math.max(1, running);
  }

  /** Returns whether a flow that holds several slots runs far slower than it can. */
  boolean isSlowed(long now) {
    return members.stream()
        .anyMatch(load -> load.running() > Math.max(1, running / 10) && load.isSlowed(now));
  }

  void started(FlowLoad load, long now) {
    load.started(now);
    running += members.contains(load) ? 1 : 0;
  }

  void ended(FlowLoad load, Limit.Sample sample, long now) {
    load.ended(sample, now);
    running -= members.contains(load) ? 1 : 0;
  }

  void tick(double elapsed, long now) {
    double forgetAfter = flows.size() > MANY_FLOWS ? 1 : FORGET_AFTER;
    flows.values().removeIf(load -> load.idleFor(now) > forgetAfter);
    members.removeIf(load -> load.idleFor(now) > forgetAfter);
    flows.values().forEach(load -> load.tick(elapsed));
    updateLatency();
  }

  void expectPresentRates(long now) {
    members.forEach(load -> load.expectPresentRate(now));
  }

  /**
   * Lets time pass, and returns whether a flow that holds many of the slots has all but stopped.
   */
  boolean hasStalled(double elapsed) {
    boolean stalled = false;
    for (FlowLoad load : members) {
      stalled |= load.hasStalled(elapsed) && 3 * load.running() >= running;
    }
    return stalled;
  }

  /** Returns whether the slots are in the hands of more than one flow. */
  boolean isMixed() {
    return members.stream().filter(load -> load.running() > 0).count() > 1;
  }

  /** Returns whether flows outside the crowd have just run statements. */
  boolean hasBystanders() {
    return flows.values().stream()
        .anyMatch(load -> !members.contains(load) && load.statements() > 0.1);
  }

  /** Returns whether the quick flows outside the crowd are running much slower than they can. */
  boolean slowsOthers() {
    double statements = 0;
    double late = 0;
    for (FlowLoad load : flows.values()) {
      if (!members.contains(load) && load.best() * 2 * ALIKE < latency) {
        statements += load.statements();
        late += load.lateStatements();
      }
    }
    return late >= 1.5 && late >= LATE_SHARE * statements;
  }

  /**
   * Picks the crowd anew, and returns whether it has changed. It is the flow that holds the most
   * slots, the other flows that hold many, and the flows that are as slow as those.
   */
  boolean choose(long now) {
    List<FlowLoad> candidates = new ArrayList<>();
    FlowLoad largest = null;
    for (FlowLoad load : flows.values()) {
      if (isWorthLimiting(load, now)) {
        candidates.add(load);
        largest = largest == null || load.running() > largest.running() ? load : largest;
      }
    }
    if (largest != null) {
      double quickest = largest.latency(now) / ALIKE;
      int most = largest.running();
      candidates.removeIf(load -> !belongs(load, most, quickest, now));
    }
    return setMembers(candidates);
  }

  private static boolean isWorthLimiting(FlowLoad load, long now) {
    double latency = load.latency(now);
    boolean torrent =
        load.best() < QUICKEST_WORTH_LIMITING && load.peakRate() > HIGHEST_RATE_WORTH_LIMITING;
    return load.hasEndedAny()
        && latency >= QUICKEST_WORTH_LIMITING
        && !torrent
        && !load.isOftenIdle()
        && !load.isExcused(now);
  }

  /** A flow that can be quick, and holds far fewer slots than another, is the overload's victim. */
  private boolean belongs(FlowLoad load, int most, double quickest, long now) {
    if (load.best() > 0 && load.best() < QUICKEST_WORTH_LIMITING) {
      return 2 * load.running() > most;
    }
    return load.running() >= Math.max(2, most / 3)
        || (load.latency(now) >= quickest && load.idleFor(now) <= 1);
  }

  /** Makes every flow a member, for a queue that can't hold back some flows and not others. */
  void includeAll() {
    if (members.size() < flows.size()) {
      flows.values().stream().filter(load -> !members.contains(load)).toList().forEach(this::add);
    }
  }

  /**
   * Leaves out, for a while, the flows that ran no quicker under a lower limit, since they are not
   * part of the load. Returns whether there were any.
   *
   * @param evenIfAll whether to do so although no other flow ran quicker either
   */
  boolean excuseUnaffected(
      Measurement high, Measurement low, boolean evenIfAll, double seconds, long now) {
    List<FlowLoad> unaffected =
        members.stream().filter(load -> load.running() > 1 && high.spares(load, low)).toList();
    if (unaffected.isEmpty()
        || !(evenIfAll
            || members.stream().anyMatch(load -> load.running() > 0 && high.slows(load, low)))) {
      return false;
    }
    unaffected.forEach(load -> load.excuse(seconds, now));
    return true;
  }

  private void add(FlowLoad load) {
    members.add(load);
    running += load.running();
  }

  private boolean setMembers(List<FlowLoad> chosen) {
    int before = running;
    int kept = chosen.stream().filter(members::contains).mapToInt(FlowLoad::running).sum();
    members.clear();
    running = 0;
    chosen.forEach(this::add);
    boolean changed = kept < 0.8 * Math.max(before, running);

    updateLatency();
    return changed;
  }

  private void updateLatency() {
    double sum = 0;
    int measured = 0;
    for (FlowLoad load : members) {
      sum += load.running() * Math.min(LONGEST_LATENCY, load.pastLatency());
      measured += load.hasEndedAny() ? load.running() : 0;
    }
    latency = measured == 0 ? latency : sum / measured;
  }
}
