package io.sluice.internal.jdbc;

import io.sluice.internal.sql.SqlFacts;
import java.sql.CallableStatement;

/** A call of a procedure, which waits its turn as any prepared statement does. */
public final class SluiceCallableStatement extends ForwardingCallableStatement {
  SluiceCallableStatement(SluiceConnection connection, CallableStatement real, SqlFacts sql) {
    super(connection, real, sql);
  }
}
