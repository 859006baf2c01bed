package io.sluice.internal.jdbc;

import io.sluice.internal.admin.command.Command;
import io.sluice.internal.admin.command.CommandException;
import io.sluice.internal.admin.command.Table;
import io.sluice.internal.jdbc.table.TableResultSet;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.sql.SqlFacts;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement's results after a {@code SLUICE} statement, of which the real one knows nothing. */
final class Answer {
  private @Nullable TableResultSet result;
  private @Nullable SQLWarning warning;
  private int updateCount = -1;

  static Command parse(SqlFacts sql) throws SQLException {
    try {
      return Command.parse(sql);
    } catch (CommandException e) {
      throw toSql(e);
    }
  }

  static SQLException notInBatch() {
    return new SQLNonTransientException(
        "A SLUICE statement can't be part of a batch. Execute it by itself.", "42809");
  }

  /**
   * @param asUpdate whether the caller takes no result, and gets the reply as a warning
   */
  void run(
      SluiceStatement statement,
      Command command,
      Map<Integer, @Nullable Object> parameters,
      boolean asUpdate)
      throws SQLException {
    if (asUpdate && command.isView()) {
      throw new SQLNonTransientException(
          "This SLUICE statement returns rows. Use executeQuery or execute.", "07003");
    }
    Table table;
    try {
      table = command.run(statement.connection().caller(), parameters);
    } catch (CommandException e) {
      throw toSql(e);
    } catch (Refusal refusal) {
      throw Refusals.toSql(refusal);
    }
    if (asUpdate) {
      updateCount = 0;
      warning = new SQLWarning(String.valueOf(table.cell(0, 0)), "01000");
    } else {
      result = new TableResultSet(statement, statement::wasClosed, table, statement.getMaxRows());
    }
  }

  @SuppressWarnings("NullAway") // JDBC returns null for no result.
  ResultSet result() {
    return result;
  }

  int updateCount() {
    return updateCount;
  }

  @Nullable SQLWarning warning() {
    return warning;
  }

  void clearWarning() {
    warning = null;
  }

  /** Moves past its one result, as {@code getMoreResults} does. */
  void pass(int mode) {
    if (result != null && mode != Statement.KEEP_CURRENT_RESULT) {
      result.discard();
    }
    result = null;
    updateCount = -1;
  }

  private static SQLException toSql(CommandException e) {
    String state = e.sqlState();
    return switch (e.kind()) {
      case SYNTAX -> new SQLSyntaxErrorException(e.getMessage(), state);
      case INVALID_VALUE -> new SQLDataException(e.getMessage(), state);
      case MISSING_PARAMETER, NO_SUCH_STATEMENT ->
          new SQLNonTransientException(e.getMessage(), state);
    };
  }
}
