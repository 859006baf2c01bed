package io.sluice.benchmarks.incidents;

import java.sql.Connection;
import java.sql.SQLException;

/** The work on one connection, which it leaves in auto-commit mode. */
interface Job {
  void run(Connection connection) throws SQLException;
}
