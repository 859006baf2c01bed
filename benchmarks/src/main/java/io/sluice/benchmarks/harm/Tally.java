package io.sluice.benchmarks.harm;

import io.sluice.benchmarks.Tracing;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Counts what one group's clients get done in one run. Any thread may call it. */
final class Tally {
  private final Group group;
  private final double end;
  private double workMillis;
  private double longestSeconds;
  private int unfinished;
  private int failed;
  private String firstFailure = "";
  private int stepsSinceTrace;
  private double longestSinceTrace;

  private Tally(Group group, double end) {
    this.group = group;
    this.end = end;
    unfinished = group.clients();
  }

  static List<Tally> forEachGroup(Workload workload) {
    return workload.groups().stream().map(group -> new Tally(group, workload.seconds())).toList();
  }

  static Outcome outcome(List<Tally> tallies) {
    return new Outcome(tallies.stream().map(Tally::outcome).toList());
  }

  /** Describes the active groups since the last call, which was a trace's period ago. */
  static String trace(List<Tally> tallies, double now) {
    return tallies.stream().map(tally -> tally.trace(now)).collect(Collectors.joining());
  }

  /**
   * Credits a step that the database worked on between those seconds. One that spans the workload's
   * end counts in part, or else a run with many steps half done would seem to have done less.
   */
  synchronized void stepDone(double nominalMillis, double began, double ended) {
    stepsSinceTrace++;
    if (ended <= end) {
      workMillis += nominalMillis;
    } else if (began < end) {
      workMillis += nominalMillis * (end - began) / (ended - began);
    }
  }

  synchronized void scriptDone(double seconds) {
    longestSeconds = Math.max(longestSeconds, seconds);
    longestSinceTrace = Math.max(longestSinceTrace, seconds);
  }

  synchronized void statementFailed(String message) {
    if (failed++ == 0) {
      firstFailure = message;
    }
  }

  synchronized void clientFinished() {
    unfinished--;
  }

  synchronized boolean allFinished() {
    return unfinished == 0;
  }

  private synchronized Outcome.OfGroup outcome() {
    return new Outcome.OfGroup(workMillis, longestSeconds, unfinished, failed, firstFailure);
  }

  private synchronized String trace(double now) {
    if (now <= group.from() || (unfinished == 0 && stepsSinceTrace == 0)) {
      return "";
    }
    String text =
        String.format(
            Locale.ROOT,
            "| %s %,6.0f steps/s, longest script %,7.1f ms ",
            group.name(),
            stepsSinceTrace / Tracing.PERIOD_SECONDS,
            longestSinceTrace * 1000);
    stepsSinceTrace = 0;
    longestSinceTrace = 0;
    return text;
  }
}
