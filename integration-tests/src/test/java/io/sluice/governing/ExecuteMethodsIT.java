package io.sluice.governing;

import static io.sluice.governing.Outcomes.assertRefused;
import static io.sluice.governing.Outcomes.get;
import static io.sluice.governing.Outcomes.waiting;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.sluice.testing.EntryPoint;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** One scenario, through each way in which each kind of statement can be executed. */
class ExecuteMethodsIT {
  private static final String QUERY = "SELECT * FROM FINAL TABLE (" + Rig.WRITE + ")";

  /** With the data source, the other two kinds have waited by the time that they are prepared. */
  static Stream<Arguments> methods() {
    return Stream.concat(
        Stream.of(Statement.class, PreparedStatement.class, CallableStatement.class)
            .flatMap(kind -> methods(EntryPoint.URL, kind)),
        methods(EntryPoint.DATA_SOURCE, Statement.class));
  }

  private static Stream<Arguments> methods(EntryPoint entry, Class<?> kind) {
    return Arrays.stream(kind.getMethods())
        .filter(method -> method.getName().startsWith("execute"))
        // JDBC forbids giving SQL to a statement that has been prepared.
        .filter(method -> kind == Statement.class || method.getParameterCount() == 0)
        .map(method -> arguments(entry, kind, method));
  }

  @ParameterizedTest
  @MethodSource("methods()")
  void itIsRefusedCancelledAndAdmittedLikeAnyOther(EntryPoint entry, Class<?> kind, Method method)
      throws Exception {
    try (Rig rig = Rig.withOneSlot(Database.H2)) {
      String sql = method.getReturnType() == ResultSet.class ? QUERY : Rig.WRITE;
      Client client = rig.client(entry);
      Statement statement = create(kind, client.connection, sql);
      Callable<Object> execute = () -> execute(statement, method, sql);
      Client holder = rig.holder();

      Future<?> cancelled = waiting(statement, client.submit(execute));
      statement.cancel();
      assertRefused(cancelled, "QUERY_CANCELLED");

      Client ahead = rig.client();
      Future<?> inTheWay = ahead.queue(Rig.READ);
      assertRefused(client.submit(execute), "QUERY_QUEUE_FULL");
      ahead.statement.cancel();
      assertRefused(inTheWay, "QUERY_CANCELLED");

      Future<Object> admitted = waiting(statement, client.submit(execute));
      assertThat(rig.notes()).isZero();
      holder.commit();
      if (get(admitted) instanceof ResultSet result) {
        assertThat(rig.running("q")).isOne();
        result.close();
      }

      if (entry == EntryPoint.DATA_SOURCE) {
        client.close();
      }

      assertThat(rig.notes()).as("only the admitted attempt ran").isOne();
      rig.assertNoSlotOrPlaceIsTaken();
    }
  }

  private static Statement create(Class<?> kind, Connection connection, String sql)
      throws SQLException {
    if (kind == Statement.class) {
      return connection.createStatement();
    }
    return kind == CallableStatement.class
        ? connection.prepareCall(sql)
        : connection.prepareStatement(sql);
  }

  private static Object execute(Statement statement, Method method, String sql) throws Exception {
    if (method.getName().endsWith("Batch")) {
      if (statement instanceof PreparedStatement prepared) {
        prepared.addBatch();
      } else {
        statement.addBatch(sql);
      }
    }
    Map<Class<?>, Object> values =
        Map.of(
            String.class,
            sql,
            int.class,
            Statement.RETURN_GENERATED_KEYS,
            int[].class,
            new int[] {1},
            String[].class,
            new String[] {"ID"});
    try {
      return method.invoke(
          statement, Arrays.stream(method.getParameterTypes()).map(values::get).toArray());
    } catch (InvocationTargetException e) {
      throw (Exception) e.getCause();
    }
  }
}
