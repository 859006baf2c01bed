package io.sluice.internal.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * The answer to an attempt at a session lock. Without a look at it, every connection that ever lost
 * a leader election would count as holding a lock, and never wait again.
 */
public final class LockResultSet extends SluiceResultSet {
  private boolean answered;

  LockResultSet(SluiceStatement statement, ResultSet real, JdbcExecution execution) {
    super(statement.connection(), statement, real, execution);
  }

  @Override
  public boolean next() throws SQLException {
    boolean hasRow = super.next();
    if (!answered) {
      answered = true;
      if (!hasRow || saysNo(real.getObject(1))) {
        connection().session().lockNotTaken();
      }
    }
    return hasRow;
  }

  private static boolean saysNo(@Nullable Object answer) {
    return answer == null
        || answer.equals(false)
        || (answer instanceof Number number && number.longValue() == 0);
  }
}
