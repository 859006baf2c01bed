package io.sluice.internal.config;

import io.sluice.internal.config.JdbcUrl.Parameter;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Identifies the database that a JDBC URL points to.
 *
 * <p>Vendors put passwords almost anywhere in a URL, so this doesn't search for them. It shows an
 * address only if the whole of it has a form that leaves no room for one: a scheme with hosts,
 * ports and a path, or the name of an embedded database. Of any other URL it shows only the scheme.
 *
 * @param name safe to show, but not unique: all unrecognised URLs of a scheme have the same name
 * @param key differs between databases, but may contain a secret
 */
record DatabaseId(String name, String key) {
  private static final String SCHEMES = "jdbc:(?:[\\w+-]+:){1,4}";
  private static final String WRAPPERS = "jdbc:(?:[\\w+-]+:){0,3}";
  private static final String HOSTS = "(?<hosts>[^/]+)";
  private static final String PATH = "(?!.*%3D)[\\p{L}\\p{N}_./\\\\:~$%+() -]*";

  private static final Pattern SCHEME = pattern("jdbc:[\\w+-]+:");
  private static final Pattern HOST =
      pattern("(?:[\\w.\\\\-]+|\\[[\\p{XDigit}:.]+])(?::\\d{1,5})?");
  private static final Pattern SERVER = pattern(SCHEMES + "//" + HOSTS + "(?:/" + PATH + ")?");

  /** A database that is named without a host, such as {@code jdbc:h2:mem:shop}. */
  private static final Pattern LOCAL =
      pattern(WRAPPERS + "(?:h2|sqlite|duckdb|hsqldb|derby|postgresql):(?!(?:.*:)?//[^/])" + PATH);

  /** The start of {@code scheme://user:password@host}. */
  private static final Pattern USER_INFO = pattern("(" + SCHEMES + "//)[^/=]*@");

  /** The start of {@code jdbc:oracle:thin:user/password@host}. */
  private static final Pattern ORACLE_LOGIN = pattern("(" + WRAPPERS + "oracle:)[^=]*@");

  /** Oracle's {@code host:port/service}, {@code host:port:sid} or alias. */
  private static final Pattern ORACLE_ADDRESS =
      pattern("[\\w.-]+(?::\\d{1,5}(?::[\\w.$]+)?)?(?:/[\\w.$:-]*)?");

  private static final Pattern LOGIN_PARAMETER = pattern("user|username|uid|password|pwd");
  private static final Pattern MAY_HAVE_AT_SIGN =
      pattern("[\\w.]*(?:user|uid|password|pwd|name|mail|principal)");
  private static final Pattern PLAIN_NAME = pattern("\\{?" + PATH + "}?");
  private static final Pattern UNCLOSED_QUOTE =
      pattern("\\s*(?:\\{(?![^}]*}$)|([\"'])(?![^\"']*\\1$)).*");

  /**
   * Identifies the database of a URL.
   *
   * @param base the URL up to its first parameter
   * @param parameters those of the real driver
   */
  static DatabaseId of(String base, List<Parameter> parameters) {
    String address = base;
    boolean recognised = false;
    Matcher userInfo = USER_INFO.matcher(base);
    Matcher oracleLogin = ORACLE_LOGIN.matcher(base);
    if (userInfo.lookingAt()) {
      address = userInfo.group(1) + base.substring(userInfo.end());
    } else if (oracleLogin.lookingAt()) {
      String rest = base.substring(oracleLogin.end());
      address = oracleLogin.group(1) + rest;
      recognised = ORACLE_ADDRESS.matcher(rest).matches();
    }
    recognised =
        (recognised || isServer(address))
            && parameters.stream().noneMatch(DatabaseId::mayEndPassword);
    if (recognised || LOCAL.matcher(base).matches()) {
      return new DatabaseId(
          address + databaseSuffix(certain(parameters)), address + databaseSuffix(parameters));
    }
    Matcher scheme = SCHEME.matcher(base);
    return new DatabaseId(
        (scheme.lookingAt() ? scheme.group() : "jdbc:") + "...",
        address + withoutLogin(parameters));
  }

  @Override
  public String toString() {
    return name;
  }

  private static boolean isServer(String address) {
    Matcher server = SERVER.matcher(address);
    return server.matches()
        && Stream.of(server.group("hosts").split(",", -1)).allMatch(HOST.asMatchPredicate());
  }

  /**
   * Whether a parameter has an unexpected {@code @}. Then what looked like a host and port may be a
   * user and the start of a password, as in {@code //ann:12;a=b@host}.
   */
  private static boolean mayEndPassword(Parameter parameter) {
    return (parameter.name() + parameter.text()).contains("@")
        && !MAY_HAVE_AT_SIGN.matcher(parameter.name()).matches();
  }

  /**
   * Returns the leading parameters that can't be part of another one's value, with plain values.
   * After a change of separator or an unclosed quote, as in <code>password={a;database=b}</code>,
   * any of them could be.
   */
  private static List<Parameter> certain(List<Parameter> parameters) {
    int count = Math.min(1, parameters.size());
    for (; count < parameters.size(); count++) {
      Parameter previous = parameters.get(count - 1);
      char expected = previous.separator() == ';' ? ';' : '&';
      if (parameters.get(count).separator() != expected
          || UNCLOSED_QUOTE.matcher(previous.text()).matches()) {
        break;
      }
    }
    return parameters.stream()
        .limit(count)
        .filter(parameter -> PLAIN_NAME.matcher(parameter.text()).matches())
        .toList();
  }

  /** Some vendors, such as SQL Server, name the database in a parameter and not in the path. */
  private static String databaseSuffix(List<Parameter> parameters) {
    return Stream.of("databaseName", "database")
        .flatMap(
            name ->
                parameters.stream().filter(parameter -> parameter.name().equalsIgnoreCase(name)))
        .map(parameter -> "/" + parameter.text())
        .collect(Collectors.joining());
  }

  /** In an unrecognised URL, any parameter but the user and password may choose the database. */
  private static String withoutLogin(List<Parameter> parameters) {
    return parameters.stream()
        .filter(parameter -> !LOGIN_PARAMETER.matcher(parameter.name()).matches())
        .map(parameter -> ";" + parameter.name() + "=" + parameter.text())
        .collect(Collectors.joining());
  }

  private static Pattern pattern(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
  }
}
