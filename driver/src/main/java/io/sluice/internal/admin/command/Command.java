package io.sluice.internal.admin.command;

import io.sluice.internal.queue.Refusal;
import io.sluice.internal.runtime.Caller;
import io.sluice.internal.runtime.Operator;
import io.sluice.internal.sql.SqlFacts;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A parsed {@code SLUICE} statement. It can be run any number of times, and never waits. */
public final class Command {
  /** The parameter count of {@code EXPLAIN}, which accepts any parameter and reads none. */
  public static final int ANY_PARAMETERS = Short.MAX_VALUE;

  interface Action {
    Table run(Invocation invocation) throws CommandException, Refusal;
  }

  private final List<Column> columns;
  private final int parameterCount;
  private final Action action;

  Command(TableLayout<?> layout, int parameterCount, Action action) {
    this.columns = layout.columns();
    this.parameterCount = parameterCount;
    this.action = action;
  }

  public static Command parse(SqlFacts sql) throws CommandException {
    return new CommandParser(sql).command();
  }

  public List<Column> columns() {
    return columns;
  }

  public int parameterCount() {
    return parameterCount;
  }

  /** Whether the command only reads. The others reply with one cell that says what they did. */
  public boolean isView() {
    return columns.size() > 1;
  }

  /** Runs the command as the caller's user. Parameters are keyed by their number, from 1. */
  public Table run(Caller caller, Map<Integer, @Nullable Object> parameters)
      throws CommandException, Refusal {
    return action.run(new Invocation(caller, Operator.of(caller), parameters));
  }

  /** Runs the command with the given operator's rights, and with no parameters. */
  public Table runAs(Operator operator, Caller caller) throws CommandException, Refusal {
    return action.run(new Invocation(caller, operator, Map.of()));
  }
}
