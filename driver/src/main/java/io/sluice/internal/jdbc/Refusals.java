package io.sluice.internal.jdbc;

import io.sluice.internal.queue.Refusal;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLNonTransientException;
import java.sql.SQLTransientException;
import java.sql.SQLWarning;
import org.jspecify.annotations.Nullable;

/**
 * Refusals as JDBC has them. Pools drop a connection on {@code SQLTimeoutException} and on states
 * that start with 08, so only {@code connect} uses one of those.
 */
public final class Refusals {
  private Refusals() {}

  public static SQLException toSql(Refusal refusal) {
    return toSql(refusal, null);
  }

  /** Sluice's warning, ahead of the real driver's. */
  static SQLWarning warning(String text, @Nullable SQLWarning others) {
    SQLWarning warning = new SQLWarning(text, "01000");
    if (others != null) {
      warning.setNextWarning(others);
    }
    return warning;
  }

  static SQLException toSql(Refusal refusal, @Nullable Throwable cause) {
    String message = refusal.getMessage();
    return switch (refusal.reason()) {
      case QUERY_QUEUE_FULL, ADMISSION_DENIED -> new SQLTransientException(message, "53000", cause);
      case QUEUE_TIMEOUT, RUN_TIMEOUT -> new SQLTransientException(message, "57014", cause);
      case QUERY_CANCELLED -> new SQLNonTransientException(message, "HY008", cause);
      case QUERY_REJECTED -> new SQLNonTransientException(message, "42501", cause);
      case INVALID_CONFIG -> new SQLNonTransientConnectionException(message, "08001", cause);
    };
  }
}
