package io.sluice.internal.jdbc;

import io.sluice.internal.sql.LockEffect;
import io.sluice.internal.sql.SqlFacts;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A prepared statement that waits its turn each time that it is executed. */
public class SluicePreparedStatement extends ForwardingPreparedStatement {
  private final SqlFacts sql;
  private boolean batched;

  SluicePreparedStatement(SluiceConnection connection, PreparedStatement real, SqlFacts sql) {
    super(connection, real);
    this.sql = sql;
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    return query(sql, prepared::executeQuery);
  }

  @Override
  public boolean execute() throws SQLException {
    return run(sql, prepared::execute);
  }

  @Override
  public int executeUpdate() throws SQLException {
    return run(sql, prepared::executeUpdate);
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return run(sql, prepared::executeLargeUpdate);
  }

  @Override
  public void addBatch() throws SQLException {
    prepared.addBatch();
    // One entry stands for the whole batch, unless each run takes or drops a session lock.
    if (!batched || sql.lockEffect() != LockEffect.NONE) {
      batched = true;
      addToBatch(sql);
    }
  }

  @Override
  final @Nullable SqlFacts takeBatch() {
    batched = false;
    return super.takeBatch();
  }
}
