package io.sluice.internal.jdbc;

import java.io.InputStream;
import java.io.Reader;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.sql.CallableStatement;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.Properties;

/** Stands in for a vendor's JDBC objects: notes each call, and answers with a made-up value. */
final class Recorder implements InvocationHandler {
  /** The vendor's own type, which all its objects have. */
  public interface Vendor {}

  record Call(Object target, Method method, List<Object> arguments, Object answer) {}

  final List<Call> calls = new ArrayList<>();
  private Method failing;
  private SQLException failure;

  <T> T make(Class<T> type) {
    // As some drivers do, it has one class for all three kinds of statement.
    Class<?> made = Statement.class.isAssignableFrom(type) ? CallableStatement.class : type;
    return type.cast(
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {made, Vendor.class}, this));
  }

  void failOn(Method method, SQLException exception) {
    failing = method;
    failure = exception;
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws SQLException {
    if (method.getDeclaringClass() == Object.class) {
      return switch (method.getName()) {
        case "equals" -> proxy == arguments[0];
        case "hashCode" -> System.identityHashCode(proxy);
        default -> "the vendor's " + proxy.getClass().getInterfaces()[0].getSimpleName();
      };
    }
    if (method.equals(failing)) {
      throw failure;
    }
    Object answer = value(method.getReturnType(), 77);
    calls.add(new Call(proxy, method, arguments == null ? List.of() : List.of(arguments), answer));
    return answer;
  }

  /** A value of the type that differs from those with other numbers, so that swaps show. */
  Object value(Class<?> type, int number) {
    if (type.isArray()) {
      return Array.newInstance(type.getComponentType(), number);
    }
    if (type.isEnum()) {
      return type.getEnumConstants()[1];
    }
    if (type.isInterface()) {
      return make(type);
    }
    return switch (type.getName()) {
      case "void" -> null;
      case "boolean" -> number % 2 == 1;
      case "byte" -> (byte) number;
      case "short" -> (short) number;
      case "int" -> number;
      case "long" -> (long) number;
      case "float" -> (float) number;
      case "double" -> (double) number;
      case "java.lang.String", "java.lang.Object" -> "value " + number;
      case "java.lang.Class" -> CharSequence.class;
      case "java.io.InputStream" -> InputStream.nullInputStream();
      case "java.io.Reader" -> Reader.nullReader();
      case "java.math.BigDecimal" -> BigDecimal.valueOf(number);
      case "java.net.URL" -> getClass().getResource("Recorder.class");
      case "java.sql.Date" -> new Date(number);
      case "java.sql.Time" -> new Time(number);
      case "java.sql.Timestamp" -> new Timestamp(number);
      case "java.sql.SQLWarning" -> new SQLWarning("warning " + number);
      case "java.util.Calendar" -> new Calendar.Builder().setInstant(number).build();
      case "java.util.Properties" -> new Properties();
      default -> throw new AssertionError("No value for " + type);
    };
  }
}
