package io.sluice.benchmarks.incidents;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** What a stack has been through before healthy work comes. */
enum History {
  FRESH("fresh"),
  OVERLOADED("right after an overload");

  private final String title;

  History(String title) {
    this.title = title;
  }

  /** Only Sluice remembers anything, so the other stacks run fresh. */
  static List<History> of(StackKind kind) {
    return kind.usesSluice() ? List.of(values()) : List.of(FRESH);
  }

  String title(StackKind kind) {
    return kind.usesSluice() ? kind.title() + ", " + title : kind.title();
  }

  /**
   * The overload is 16 clients that update one row for 12 s. One client goes first for a second, so
   * that there is a usual speed to compare with.
   */
  void applyTo(Run run) throws InterruptedException {
    if (this == OVERLOADED) {
      Request update = Request.of(History::updateInTransaction);
      Clients crowd = run.clients("overload", 16, Weight.HEAVY, update);
      run.clients("calm", 1, Weight.HEAVY, update).run(0, 1);
      crowd.run(0, 12);
    }
  }

  private static void updateInTransaction(Connection connection) throws SQLException {
    connection.setAutoCommit(false);
    Shop.updateTheBranch(connection);
    connection.commit();
    connection.setAutoCommit(true);
  }
}
