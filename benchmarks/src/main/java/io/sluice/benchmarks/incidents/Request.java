package io.sluice.benchmarks.incidents;

import io.sluice.Scope;
import io.sluice.Sluice;
import java.sql.SQLException;

/** One or more jobs that somebody waits for. */
interface Request {
  /**
   * Returns when the request is answered.
   *
   * @param lateSeconds how long ago the request was due to be sent
   */
  void send(Line line, double lateSeconds) throws SQLException;

  static Request of(Job job) {
    return (line, lateSeconds) -> line.run(job);
  }

  /** The same request on behalf of a tenant, which only Sluice takes note of. */
  default Request forTenant(String tenant) {
    return (line, lateSeconds) -> {
      try (Scope scope = Sluice.scope().partition(tenant).open()) {
        send(line, lateSeconds);
      }
    };
  }
}
