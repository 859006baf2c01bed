import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Pattern;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.tools.ToolProvider;

/**
 * Writes the classes that forward the JDBC interfaces to the real driver. Methods that execute, or
 * return something that leads back to the connection, are left abstract, so that the compiler makes
 * the hand-written wrappers deal with each.
 *
 * <p>A data source's objects have no real one behind them at first. Their base classes ask for it
 * at each call, except that metadata with no result set may come from a cache.
 *
 * <p>SLUICE statements have no real driver behind them. Their base classes refuse each call, but
 * for those that have a constant answer or only lead to another method.
 */
public final class GenerateForwarding {
  private static final Set<String> WRAPPED =
      Set.of(
          "java.sql.Connection",
          "java.sql.Statement",
          "java.sql.PreparedStatement",
          "java.sql.CallableStatement",
          "java.sql.DatabaseMetaData",
          "java.sql.ResultSet");

  private static final Pattern SCALAR_SETTER =
      Pattern.compile(
          "set(N?String|Byte|Short|Int|Long|Double|BigDecimal|Boolean|Object|Float|Date|Time|Timestamp|Bytes)");

  /** The result set's getters that {@code getObject} answers, with the class that each asks for. */
  private static final Map<String, String> SCALAR_GETTERS =
      Map.of(
          "getString",
          "String",
          "getNString",
          "String",
          "getBigDecimal",
          "java.math.BigDecimal",
          "getBoolean",
          "Boolean",
          "getByte",
          "Byte",
          "getShort",
          "Short",
          "getInt",
          "Integer",
          "getLong",
          "Long",
          "getFloat",
          "Float",
          "getDouble",
          "Double");

  /** What every result of a SLUICE statement answers, and its metadata for every column. */
  private static final Map<String, String> CONSTANTS =
      Map.ofEntries(
          Map.entry("getType", "TYPE_SCROLL_INSENSITIVE"),
          Map.entry("getConcurrency", "CONCUR_READ_ONLY"),
          Map.entry("getHoldability", "HOLD_CURSORS_OVER_COMMIT"),
          Map.entry("getWarnings", "null"),
          Map.entry("clearWarnings", ""),
          Map.entry("rowUpdated", "false"),
          Map.entry("rowInserted", "false"),
          Map.entry("rowDeleted", "false"),
          Map.entry("getScale", "0"),
          Map.entry("isNullable", "columnNullable"),
          Map.entry("isAutoIncrement", "false"),
          Map.entry("isSearchable", "false"),
          Map.entry("isCurrency", "false"),
          Map.entry("isReadOnly", "true"),
          Map.entry("isWritable", "false"),
          Map.entry("isDefinitelyWritable", "false"),
          Map.entry("getCatalogName", "\"\""),
          Map.entry("getSchemaName", "\"\""),
          Map.entry("getTableName", "\"\""));

  private static final String WRAPPER_METHODS =
      """
        @Override
        public final <T> T unwrap(Class<T> type) throws java.sql.SQLException {
          return Wrappers.unwrap(this, real, type);
        }

        @Override
        public final boolean isWrapperFor(Class<?> type) throws java.sql.SQLException {
          return Wrappers.isWrapperFor(this, real, type);
        }

        @Override
        public String toString() {
          return real.toString();
        }
      """;

  private final Elements elements;
  private final Path root;

  private GenerateForwarding(Path root) throws IOException {
    // The compiler's view of release 17, so that a newer JDK builds the same classes.
    List<String> options = List.of("--release", "17");
    JavacTask task =
        (JavacTask)
            ToolProvider.getSystemJavaCompiler().getTask(null, null, null, options, null, null);
    elements = task.getElements();
    this.root = root;
  }

  public static void main(String[] args) throws IOException {
    GenerateForwarding generator = new GenerateForwarding(Path.of(args[0]));
    for (String type : List.of("Connection", "Statement", "ResultSet", "DatabaseMetaData")) {
      generator.root(type);
    }
    generator.extension("PreparedStatement", "SluiceStatement", "prepared");
    generator.extension("CallableStatement", "SluicePreparedStatement", "callable");
    generator.lazy("Connection");
    generator.lazy("Statement");
    generator.lazyMetaData();
    generator.refusing("ResultSet", "SelfWrapper", "", "");
    generator.refusing("ResultSetMetaData", "SelfWrapper", "", "");
    String connection = "SluiceConnection connection, ";
    generator.refusing(
        "PreparedStatement",
        "SluiceStatement",
        connection + "java.sql.Statement real",
        "connection, real");
    generator.refusing(
        "CallableStatement",
        "PreparedCommand",
        connection + "io.sluice.internal.admin.command.Command command",
        "connection, command");
  }

  private void root(String type) throws IOException {
    String head =
        """
        public abstract class Forwarding%1$s implements java.sql.%1$s {
          final java.sql.%1$s real;

          Forwarding%1$s(java.sql.%1$s real) {
            this.real = real;
          }

        """
            .formatted(type);
    if (type.equals("DatabaseMetaData")) {
      head += "  abstract java.sql.ResultSet wrap(java.sql.ResultSet result);\n\n";
    }
    forwarding(type, head + WRAPPER_METHODS, "real");
  }

  private void extension(String type, String parent, String field) throws IOException {
    String head =
        """
        public abstract class Forwarding%1$s extends %2$s implements java.sql.%1$s {
          final java.sql.%1$s %3$s;

          Forwarding%1$s(SluiceConnection connection, java.sql.%1$s real%4$s) {
            super(connection, real%5$s);
            this.%3$s = real;
          }
        """;
    boolean hasSql = !parent.equals("SluiceStatement");
    forwarding(
        type,
        head.formatted(
            type,
            parent,
            field,
            hasSql ? ", io.sluice.internal.sql.SqlFacts sql" : "",
            hasSql ? ", sql" : ""),
        field);
  }

  private void forwarding(String type, String head, String field) throws IOException {
    write(
        "Forwarding",
        type,
        head,
        method -> forward(method, field, type.equals("DatabaseMetaData")));
  }

  private void lazy(String type) throws IOException {
    String head =
        """
        abstract class LazyForwarding%1$s extends LazyWrapper<java.sql.%1$s> implements java.sql.%1$s {
          LazyForwarding%1$s(java.util.Map<JdbcProperty<java.sql.%1$s, ?>, Object> defaults) {
            super(defaults);
          }
        """;
    write("LazyForwarding", type, head.formatted(type), GenerateForwarding::forwardLazily);
  }

  private void lazyMetaData() throws IOException {
    String head =
        """
        abstract class LazyForwardingDatabaseMetaData extends LazyWrapper<java.sql.DatabaseMetaData>
            implements java.sql.DatabaseMetaData {
          LazyForwardingDatabaseMetaData() {
            super(java.util.Map.of());
          }

          abstract <V> V fact(String key, JdbcProperty.Getter<java.sql.DatabaseMetaData, V> getter)
              throws java.sql.SQLException;
        """;
    write(
        "LazyForwarding",
        "DatabaseMetaData",
        head,
        method -> {
          if (WRAPPED.contains(method.returns) || !method.mayFail()) {
            return forwardLazily(method);
          }
          StringJoiner key = new StringJoiner(" + \" \" + ").add('"' + method.name + '"');
          method.arguments.forEach(key::add);
          return method.with("return fact(" + key + ", real -> " + method.callOn("real") + ")");
        });
  }

  /** Getting the real object may fail, so a method that can't report that is written by hand. */
  private static String forwardLazily(Signature method) {
    return method.mayFail() ? method.returning(method.callOn("real()")) : "";
  }

  private void refusing(String type, String parent, String parameters, String arguments)
      throws IOException {
    String head =
        """
        public abstract class Refusing%1$s extends %2$s implements java.sql.%1$s {
          Refusing%1$s(%3$s)%5$s {
            super(%4$s);
          }
        """
            .formatted(
                type,
                parent,
                parameters,
                arguments,
                parameters.isEmpty() ? "" : " throws java.sql.SQLException");
    write("Refusing", type, head, method -> refuse(method, type));
  }

  private void write(String prefix, String type, String head, Function<Signature, String> writer)
      throws IOException {
    String name = prefix + type;
    String inPackage =
        "io.sluice.internal.jdbc" + (name.startsWith("RefusingResultSet") ? ".table" : "");
    StringBuilder source = new StringBuilder("package " + inPackage + ";\n\n");
    source.append("/** Generated by GenerateForwarding. */\n");
    source.append("@org.jspecify.annotations.NullUnmarked\n");
    source.append("@SuppressWarnings(\"deprecation\")\n").append(head);
    for (ExecutableElement method :
        ElementFilter.methodsIn(
            elements.getTypeElement("java.sql." + type).getEnclosedElements())) {
      if (!method.getModifiers().contains(Modifier.STATIC)
          && !method.getModifiers().contains(Modifier.PRIVATE)) {
        source.append(writer.apply(Signature.of(method)));
      }
    }
    String text = source.append("}\n").toString();
    Path directory = Files.createDirectories(root.resolve(inPackage.replace('.', '/')));
    Path file = directory.resolve(name + ".java");
    // A file that is written again makes Maven compile the whole module again.
    if (!Files.exists(file) || !Files.readString(file).equals(text)) {
      Files.writeString(file, text);
    }
  }

  private static String forward(Signature method, String field, boolean wrapsResults) {
    String call = method.callOn(field);
    if (wrapsResults && method.returns.equals("java.sql.ResultSet")) {
      call = "wrap(" + call + ")";
    } else if (method.name.startsWith("execute") || WRAPPED.contains(method.returns)) {
      return "\n  @Override\n  public abstract " + method.text + ";\n";
    }
    return method.returning(call);
  }

  /** Getters lead to {@code getObject} by index, and a parameter's setters to {@code setObject}. */
  private static String refuse(Signature method, String type) {
    if (type.equals("ResultSet")
        && method.name.startsWith("get")
        && method.text.contains("(java.lang.String p0")) {
      String arguments = String.join(", ", method.arguments).replace("p0", "findColumn(p0)");
      return method.with("return " + method.name + "(" + arguments + ")");
    }
    if (type.startsWith("ResultSet") && CONSTANTS.containsKey(method.name)) {
      String checkIndex = method.arguments.isEmpty() ? "" : "getColumnName(p0);\n    ";
      return method.with(checkIndex + "return " + CONSTANTS.get(method.name));
    }
    if (type.equals("ResultSet")
        && SCALAR_GETTERS.containsKey(method.name)
        && method.arguments.size() == 1) {
      String value = "getObject(p0, " + SCALAR_GETTERS.get(method.name) + ".class)";
      String zero =
          switch (method.returns) {
            case "boolean" -> "false";
            case "int" -> "0";
            default -> "(" + method.returns + ") 0";
          };
      boolean primitive = !method.returns.contains(".");
      return method.with(
          primitive
              ? "return java.util.Objects.requireNonNullElse(" + value + ", " + zero + ")"
              : "return " + value);
    }
    if (type.equals("PreparedStatement") && SCALAR_SETTER.matcher(method.name).matches()) {
      return method.text.contains("setObject(int p0, java.lang.Object p1)")
          ? ""
          : method.with("setObject(p0, p1)");
    }
    return method.with(
        "throw new java.sql.SQLFeatureNotSupportedException(\"SLUICE statements have no use for %s.%s.\")"
            .formatted(type, method.name));
  }

  private record Signature(String name, String returns, List<String> arguments, String text) {
    static Signature of(ExecutableElement method) {
      String name = method.getSimpleName().toString();
      String returns = method.getReturnType().toString();
      List<String> parameters = new ArrayList<>();
      List<String> arguments = new ArrayList<>();
      for (var parameter : method.getParameters()) {
        arguments.add("p" + arguments.size());
        parameters.add(parameter.asType() + " p" + parameters.size());
      }
      StringJoiner thrown = new StringJoiner(", ", " throws ", "").setEmptyValue("");
      method.getThrownTypes().forEach(exception -> thrown.add(exception.toString()));
      String signature =
          (method.getTypeParameters().isEmpty() ? "" : "<" + method.getTypeParameters() + "> ")
              + "%s %s(%s)%s".formatted(returns, name, String.join(", ", parameters), thrown);
      return new Signature(name, returns, arguments, signature);
    }

    boolean mayFail() {
      return text.endsWith("throws java.sql.SQLException");
    }

    String callOn(String target) {
      return target + "." + name + "(" + String.join(", ", arguments) + ")";
    }

    String returning(String call) {
      return with((returns.equals("void") ? "" : "return ") + call);
    }

    String with(String statement) {
      return "\n  @Override\n  public " + text + " {\n    " + statement + ";\n  }\n";
    }
  }
}
