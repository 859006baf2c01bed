package io.sluice.cli.live;

import java.sql.SQLException;
import java.util.List;

/** A running set of queues that the command line watches, by running {@code SLUICE} statements. */
public interface Target extends AutoCloseable {
  /** Returns the name to show in a heading. It holds no password. */
  String name();

  List<Row> run(String statement) throws SQLException;

  @Override
  void close() throws SQLException;
}
