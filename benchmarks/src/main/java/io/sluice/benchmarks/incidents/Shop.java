package io.sluice.benchmarks.incidents;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.concurrent.ThreadLocalRandom;

/** The tables of every scenario, and the jobs that several of them run. */
final class Shop {
  private static final int ACCOUNTS = 100_000;
  private static final String BALANCE = "SELECT balance FROM accounts WHERE id = ?";
  private static final String DEPOSIT = "UPDATE accounts SET balance = balance + ? WHERE id = ?";
  private static final String BRANCH = "UPDATE branches SET balance = balance + ? WHERE id = 1";

  static final String SCHEMA =
      """
      CREATE TABLE branches (id int PRIMARY KEY, balance bigint);
      CREATE TABLE tellers (id int PRIMARY KEY, balance bigint);
      CREATE TABLE accounts (id int PRIMARY KEY, balance bigint, filler char(84));
      CREATE TABLE history (teller int, account int, amount int, at timestamp);
      CREATE TABLE orders (id int);
      INSERT INTO branches VALUES (1, 0);
      INSERT INTO tellers SELECT generate_series(1, 10), 0;
      INSERT INTO accounts SELECT generate_series(1, %1$d), 0, '';
      INSERT INTO orders SELECT generate_series(1, %1$d);
      CREATE INDEX orders_by_token ON orders (md5(id::text));
      """
          .formatted(ACCOUNTS);

  private Shop() {}

  /** TPC-B as pgbench runs it at scale 1: every transaction updates the one branch. */
  static void transfer(Connection connection) throws SQLException {
    int account = random(ACCOUNTS);
    int teller = random(10);
    int amount = random(10_000) - 5_000;
    connection.setAutoCommit(false);
    execute(connection, DEPOSIT, amount, account);
    execute(connection, BALANCE, account);
    execute(connection, "UPDATE tellers SET balance = balance + ? WHERE id = ?", amount, teller);
    execute(connection, BRANCH, amount);
    execute(connection, "INSERT INTO history VALUES (?, ?, ?, now())", teller, account, amount);
    connection.commit();
    connection.setAutoCommit(true);
  }

  static void lookUp(Connection connection) throws SQLException {
    execute(connection, BALANCE, random(ACCOUNTS));
  }

  static void deposit(Connection connection) throws SQLException {
    execute(connection, DEPOSIT, 1, random(ACCOUNTS));
  }

  static void updateTheBranch(Connection connection) throws SQLException {
    execute(connection, BRANCH, 1);
  }

  /** Takes about 50 ms of CPU. */
  static void aggregate(Connection connection) throws SQLException {
    execute(connection, "SELECT max(md5(id::text)), sum(balance) FROM accounts");
  }

  /** Is as quick as a lookup with its index, and about as slow as an aggregate without it. */
  static void findOrder(Connection connection) throws SQLException {
    execute(
        connection, "SELECT id FROM orders WHERE md5(id::text) = md5(?::text)", random(ACCOUNTS));
  }

  /** Waits in the database without using its CPU, as a read from slow storage does. */
  static void sleep(Connection connection, int millis) throws SQLException {
    execute(connection, "SELECT pg_sleep(? / 1000.0)", millis);
  }

  /** Runs a statement and reads all its rows. */
  static void execute(Connection connection, String sql, int... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setInt(i + 1, parameters[i]);
      }
      if (statement.execute()) {
        try (ResultSet rows = statement.getResultSet()) {
          while (rows.next()) {
            rows.getString(1);
          }
        }
      }
    }
  }

  private static int random(int most) {
    return ThreadLocalRandom.current().nextInt(most) + 1;
  }
}
