package io.sluice.benchmarks.harm;

/** Plays workloads on one kind of database. */
interface Runner {
  /** Names the database, and what is compared on it. */
  String title();

  Scale scale();

  /** Every run starts with a database and queues that have seen nothing. */
  Outcome run(Workload workload, boolean withSluice) throws Exception;
}
