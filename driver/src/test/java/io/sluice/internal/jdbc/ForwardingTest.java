package io.sluice.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.SpyDriver;
import io.sluice.internal.jdbc.Recorder.Call;
import io.sluice.internal.jdbc.Recorder.Vendor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Wrapper;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Calls every method of every wrapped JDBC interface, and looks at what the vendor's gets. */
class ForwardingTest {
  static final List<Class<?>> WRAPPED =
      List.of(
          Connection.class,
          Statement.class,
          PreparedStatement.class,
          CallableStatement.class,
          ResultSet.class,
          DatabaseMetaData.class);

  private static final String POLICY = "{\"queues\": {}, \"rules\": [{\"queues\": []}]}";

  /** A fresh wrapper of one interface, and the vendor's object behind it. */
  private record Subject(Recorder recorder, Connection connection, Wrapper wrapper) {
    Object[] arguments(Method method) {
      Class<?>[] types = method.getParameterTypes();
      return IntStream.range(0, types.length)
          .mapToObj(i -> recorder.value(types[i], i + 1))
          .toArray();
    }
  }

  private interface Check {
    void on(Subject subject, Method method) throws Exception;
  }

  @ParameterizedTest
  @FieldSource("WRAPPED")
  void everyMethodReachesTheVendorOnceWithItsArguments(Class<?> type) throws Exception {
    forEachMethod(
        type,
        (subject, method) -> {
          Object vendors = subject.wrapper.unwrap(Vendor.class);
          Object[] arguments = subject.arguments(method);
          subject.recorder.calls.clear();

          Object answer = method.invoke(subject.wrapper, arguments);

          List<Call> calls =
              subject.recorder.calls.stream()
                  .filter(call -> call.target() == vendors && call.method().equals(method))
                  .toList();
          if (!isKnownToSluice(method)) {
            assertThat(calls).hasSize(1);
            assertThat(calls.get(0).arguments()).isEqualTo(List.of(arguments));
            if (!WRAPPED.contains(method.getReturnType())) {
              assertThat(answer).isEqualTo(calls.get(0).answer());
            }
          }
        });
  }

  @ParameterizedTest
  @FieldSource("WRAPPED")
  void theVendorsExceptionsComeThroughAsTheyAre(Class<?> type) throws Exception {
    forEachMethod(
        type,
        (subject, method) -> {
          if (method.getExceptionTypes().length > 0 && !isKnownToSluice(method)) {
            var failure = new SQLClientInfoException();
            subject.recorder.failOn(method, failure);
            assertThatThrownBy(() -> method.invoke(subject.wrapper, subject.arguments(method)))
                .cause()
                .isSameAs(failure);
          }
        });
  }

  @ParameterizedTest
  @FieldSource("WRAPPED")
  void everyWayBackLeadsToSluicesConnection(Class<?> type) throws Exception {
    forEachMethod(
        type,
        (subject, method) -> {
          if (WRAPPED.contains(method.getReturnType())) {
            Object answer = method.invoke(subject.wrapper, subject.arguments(method));
            assertThat(answer).isNotInstanceOf(Vendor.class);
            assertThat(connectionOf(answer)).isSameAs(subject.connection);
          }
        });
  }

  @ParameterizedTest
  @FieldSource("WRAPPED")
  void onlyAVendorsTypeUnwraps(Class<?> type) throws Exception {
    var recorder = new Recorder();
    try (var driver = SpyDriver.over(() -> recorder.make(Connection.class));
        Connection connection = driver.open("", "sluice.config", POLICY)) {
      Wrapper wrapper = wrapper(type, connection);

      assertThat(wrapper.unwrap(type)).isSameAs(wrapper);
      assertThat(wrapper.isWrapperFor(type)).isTrue();
      assertThat(wrapper.unwrap(Vendor.class)).isNotSameAs(wrapper);
      assertThat(wrapper.isWrapperFor(Vendor.class)).isTrue();
      assertThat(wrapper).hasToString(wrapper.unwrap(Vendor.class).toString());
      assertThat(WRAPPED)
          .as("it is of the kind that was asked for, whatever the vendor's class")
          .allMatch(other -> other.isInstance(wrapper) == other.isAssignableFrom(type));
    }
  }

  private static boolean isKnownToSluice(Method method) {
    return method.getDeclaringClass() == DatabaseMetaData.class
        && method.getName().equals("getConnection");
  }

  private static void forEachMethod(Class<?> type, Check check) throws Exception {
    List<Method> methods =
        Arrays.stream(type.getMethods())
            .filter(method -> !Modifier.isStatic(method.getModifiers()))
            .toList();
    assertThat(methods).hasSizeGreaterThan(50);
    for (Method method : methods) {
      var recorder = new Recorder();
      try (var driver = SpyDriver.over(() -> recorder.make(Connection.class));
          Connection connection = driver.open("", "sluice.config", POLICY)) {
        try {
          check.on(new Subject(recorder, connection, wrapper(type, connection)), method);
        } catch (AssertionError | ReflectiveOperationException e) {
          throw new AssertionError(method.toString(), e);
        } finally {
          recorder.failOn(null, null);
        }
      }
    }
  }

  private static Wrapper wrapper(Class<?> type, Connection connection) throws SQLException {
    return switch (type.getSimpleName()) {
      case "Statement" -> connection.createStatement();
      case "PreparedStatement" -> connection.prepareStatement("DELETE FROM t");
      case "CallableStatement" -> connection.prepareCall("{call p()}");
      case "ResultSet" -> connection.createStatement().executeQuery("SELECT * FROM t");
      case "DatabaseMetaData" -> connection.getMetaData();
      default -> connection;
    };
  }

  private static Object connectionOf(Object object) throws SQLException {
    if (object instanceof ResultSet result) {
      return connectionOf(result.getStatement());
    }
    if (object instanceof Statement statement) {
      return statement.getConnection();
    }
    return object instanceof DatabaseMetaData metaData ? metaData.getConnection() : object;
  }
}
