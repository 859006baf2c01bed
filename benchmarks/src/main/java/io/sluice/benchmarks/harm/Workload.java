package io.sluice.benchmarks.harm;

import java.util.List;
import java.util.stream.Collectors;

/**
 * What some clients do to one database. On the bare driver it neither deadlocks nor fails.
 *
 * @param cores the cores of the database that the load was sized for
 * @param seconds the time in which work counts, after which no group begins its script again
 */
record Workload(long seed, int cores, double seconds, List<Group> groups) {
  /** The rows that steps may lock are numbered from zero up to this, exclusive. */
  static final int ROWS = 4_096;

  /** The names of the groups, each once. */
  String summary() {
    return groups.stream().map(Group::name).distinct().collect(Collectors.joining(", "));
  }
}
