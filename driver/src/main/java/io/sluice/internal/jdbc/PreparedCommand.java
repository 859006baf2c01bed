package io.sluice.internal.jdbc;

import io.sluice.internal.admin.command.Command;
import io.sluice.internal.jdbc.table.SelfWrapper;
import io.sluice.internal.jdbc.table.TableMetaData;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A prepared {@code SLUICE} statement. The real driver never sees its text: it lends only a plain
 * statement, which keeps the settings and is closed with the connection.
 */
public class PreparedCommand extends RefusingPreparedStatement {
  private final Command command;
  private final Map<Integer, @Nullable Object> parameters = new HashMap<>();

  PreparedCommand(SluiceConnection connection, Command command) throws SQLException {
    super(connection, connection.real.createStatement());
    this.command = command;
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    return answer(command, parameters, false).result();
  }

  @Override
  public boolean execute() throws SQLException {
    answer(command, parameters, false);
    return true;
  }

  @Override
  public int executeUpdate() throws SQLException {
    return answer(command, parameters, true).updateCount();
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return executeUpdate();
  }

  @Override
  public void addBatch() throws SQLException {
    throw Answer.notInBatch();
  }

  /** Every other setter comes here. */
  @Override
  public void setObject(int index, @Nullable Object value) throws SQLException {
    checkOpen();
    TableMetaData.checkIndex("parameter", index, command.parameterCount());
    parameters.put(index, value);
  }

  @Override
  public void setNull(int index, int type) throws SQLException {
    setObject(index, null);
  }

  @Override
  public void setNull(int index, int type, String typeName) throws SQLException {
    setObject(index, null);
  }

  @Override
  public void clearParameters() {
    parameters.clear();
  }

  @Override
  public ResultSetMetaData getMetaData() {
    return new TableMetaData(command.columns());
  }

  @Override
  public ParameterMetaData getParameterMetaData() {
    int count = command.parameterCount();
    return new Parameters(count == Command.ANY_PARAMETERS ? 0 : count);
  }

  /** What {@code prepareCall} returns. It has no out parameters. */
  public static final class Callable extends RefusingCallableStatement {
    Callable(SluiceConnection connection, Command command) throws SQLException {
      super(connection, command);
    }
  }

  /** Any parameter may be given as text. */
  private static final class Parameters extends SelfWrapper implements ParameterMetaData {
    private final int count;

    Parameters(int count) {
      this.count = count;
    }

    private <T> T of(int index, T value) throws SQLException {
      TableMetaData.checkIndex("parameter", index, count);
      return value;
    }

    @Override
    public int getParameterCount() {
      return count;
    }

    @Override
    public int isNullable(int index) throws SQLException {
      return of(index, parameterNullableUnknown);
    }

    @Override
    public boolean isSigned(int index) throws SQLException {
      return of(index, false);
    }

    @Override
    public int getPrecision(int index) throws SQLException {
      return of(index, 0);
    }

    @Override
    public int getScale(int index) throws SQLException {
      return of(index, 0);
    }

    @Override
    public int getParameterType(int index) throws SQLException {
      return of(index, Types.VARCHAR);
    }

    @Override
    public String getParameterTypeName(int index) throws SQLException {
      return of(index, "VARCHAR");
    }

    @Override
    public String getParameterClassName(int index) throws SQLException {
      return of(index, String.class.getName());
    }

    @Override
    public int getParameterMode(int index) throws SQLException {
      return of(index, parameterModeIn);
    }
  }
}
