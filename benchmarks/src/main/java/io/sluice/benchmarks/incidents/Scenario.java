package io.sluice.benchmarks.incidents;

/** One incident, which prints its figures as a table. */
interface Scenario {
  /** The name on the command line. */
  String name();

  /** Says what happens, and what the figures should be. */
  String description();

  void run(Testbed testbed) throws Exception;
}
