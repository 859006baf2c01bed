package io.sluice.benchmarks.incidents;

import java.sql.SQLException;

/** One thread's way to the database. */
interface Line {
  /** Borrows a connection for the job, or uses the thread's own where there is no pool. */
  void run(Job job) throws SQLException;
}
