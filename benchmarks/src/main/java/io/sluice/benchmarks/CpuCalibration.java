package io.sluice.benchmarks;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** Finds how many rounds of a statement's loop take a millisecond of this machine's CPU. */
public final class CpuCalibration {
  private static final int ROUNDS = 50_000;

  private CpuCalibration() {}

  /**
   * Takes the fastest of several tries, since other programs can only slow one down.
   *
   * @param sql a query whose one parameter is the number of rounds
   */
  public static double roundsPerMilli(Connection connection, String sql) throws SQLException {
    long fastest = Long.MAX_VALUE;
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setInt(1, ROUNDS);
      for (int i = 0; i < 15; i++) {
        long began = System.nanoTime();
        statement.executeQuery().close();
        fastest = Math.min(fastest, System.nanoTime() - began);
      }
    }
    return ROUNDS / (fastest / 1e6);
  }
}
