package io.sluice.benchmarks.harm;

/**
 * The SQL of each step on a real server. In each text, {@code %s} stands for the fingerprint's
 * name. The queries that compute and sleep return first the server's time at their start, in
 * seconds.
 *
 * @param compute takes a number of rounds
 * @param sleep takes seconds
 * @param cursor takes the rounds for each row, and the number of rows
 * @param fillRows has {@code %d} for the number of the last row
 */
record Dialect(String name, String compute, String sleep, String cursor, String fillRows) {
  static final String CREATE_ROWS = "CREATE TABLE counters (id int PRIMARY KEY, n bigint)";
  static final String UPDATE = "UPDATE counters AS %s SET n = n + 1 WHERE id = ?";

  static final Dialect POSTGRES =
      new Dialect(
          "PostgreSQL",
          """
          SELECT extract(epoch FROM statement_timestamp()), count(md5(i::text)) AS %s
          FROM (SELECT generate_series(1, ?) AS i) AS s""",
          "SELECT extract(epoch FROM statement_timestamp()), pg_sleep(?) AS %s",
          """
          SELECT (SELECT count(md5((i + r)::text)) FROM (SELECT generate_series(1, ?) AS i) AS s) AS %s
          FROM generate_series(1, ?) AS r""",
          "INSERT INTO counters SELECT generate_series(0, %d), 0");

  /** MariaDB computes a cursor's rows without waiting for the client to fetch them. */
  static final Dialect MARIADB =
      new Dialect(
          "MariaDB",
          "SELECT UNIX_TIMESTAMP(NOW(6)), BENCHMARK(?, MD5(RAND())) AS %s",
          "SELECT UNIX_TIMESTAMP(NOW(6)), SLEEP(?) AS %s",
          "SELECT BENCHMARK(?, MD5(RAND())) AS %s FROM counters LIMIT ?",
          "INSERT INTO counters SELECT seq, 0 FROM seq_0_to_%d");
}
