package io.sluice.internal.config;

import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Refusal.Reason;
import io.sluice.internal.support.Spelling;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * A JDBC URL, split into Sluice's parameters and the rest. Vendors write parameters as {@code ?a&b}
 * or as {@code ;a;b}; beyond that their syntax is their own, and stays exactly as it was.
 */
final class JdbcUrl {
  /** One parameter as written. Only the {@code ?a&b} form is percent-encoded, and JSON never is. */
  record Parameter(char separator, String name, String text, boolean encoded) {
    String value() throws Refusal {
      if (!encoded) {
        return text;
      }
      try {
        return URLDecoder.decode(text, StandardCharsets.UTF_8);
      } catch (IllegalArgumentException e) {
        throw new Refusal(
            Reason.INVALID_CONFIG,
            "in the URL, the value of "
                + Spelling.quote(name)
                + " has a % that starts no escape. Write %25, or give it as a property.");
      }
    }
  }

  private final List<Parameter> sluiceParameters = new ArrayList<>();
  private final String real;
  private final List<Parameter> driverParameters = new ArrayList<>();
  private final String base;

  JdbcUrl(String url) {
    // A password before an @ may have either separator in it.
    int at = nextSeparator(url, url.lastIndexOf('@', nextSeparator(url, 0, "=")) + 1, "?;");
    base = url.substring(0, at);
    StringBuilder rest = new StringBuilder(base);
    boolean queryDropped = false;
    while (at < url.length()) {
      char lead = url.charAt(at);
      int equals = nextSeparator(url, at + 1, "=?;&");
      String name = url.substring(at + 1, equals).strip();
      boolean hasValue = url.startsWith("=", equals);
      int start = hasValue ? equals + 1 : equals;
      boolean forSluice = Setting.isSluiceName(name);
      boolean json = forSluice && url.startsWith("{", start);
      int end = nextSeparator(url, json ? endOfJson(url, start) : start, forSluice ? ";&" : "?;&");
      while (lead == ';' && url.startsWith("&", end) && !startsSluiceParameter(url, end + 1)) {
        end = nextSeparator(url, end + 1, ";&");
      }
      Parameter parameter =
          new Parameter(lead, name, url.substring(start, end), lead != ';' && !json);
      if (forSluice) {
        sluiceParameters.add(parameter);
        queryDropped |= lead == '?';
      } else {
        driverParameters.add(parameter);
        rest.append(queryDropped && lead == '&' ? '?' : lead).append(url, at + 1, end);
        queryDropped = false;
      }
      at = end;
    }
    real = rest.toString();
  }

  /** Returns the parameters that are meant for Sluice. */
  List<Parameter> sluiceParameters() {
    return sluiceParameters;
  }

  /** Returns the URL for the real driver, which has none of Sluice's parameters. */
  String realUrl() {
    return real;
  }

  /** The values that the real driver gets under a name, in any letter case. */
  List<Parameter> driverParameters(String name) {
    return driverParameters.stream()
        .filter(parameter -> parameter.name.equalsIgnoreCase(name))
        .toList();
  }

  /**
   * Whether the real driver is certain to see a parameter of this name. The name must be in the
   * exact case, and must not stand where some drivers would take it for part of another value.
   */
  boolean certainlyPasses(String name) {
    boolean mixed =
        real.contains(";")
            ? real.contains("?") || real.contains("&")
            : real.indexOf('?') != real.lastIndexOf('?');
    return !mixed
        && !real.contains("{")
        && driverParameters.stream().anyMatch(parameter -> parameter.name.equals(name));
  }

  DatabaseId database() {
    return DatabaseId.of(base, driverParameters);
  }

  private static boolean startsSluiceParameter(String url, int at) {
    return Setting.isSluiceName(url.substring(at, nextSeparator(url, at, "=;&")));
  }

  private static int nextSeparator(String url, int from, String separators) {
    int at = from;
    while (at < url.length() && separators.indexOf(url.charAt(at)) < 0) {
      at++;
    }
    return at;
  }

  /**
   * Returns the offset after the brace that closes the one at {@code start}, or else the end of the
   * URL.
   */
  private static int endOfJson(String url, int start) {
    int depth = 0;
    boolean inString = false;
    for (int at = start; at < url.length(); at++) {
      char c = url.charAt(at);
      if (inString && c == '\\') {
        at++;
      } else if (c == '"') {
        inString = !inString;
      } else if (!inString && c == '{') {
        depth++;
      } else if (!inString && c == '}' && --depth == 0) {
        return at + 1;
      }
    }
    return url.length();
  }
}
