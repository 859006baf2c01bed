package io.sluice.internal.sql;

import static io.sluice.internal.sql.lex.Quoting.peek;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.internal.sql.lex.Dialect;
import io.sluice.internal.sql.lex.Lexer;
import io.sluice.internal.sql.lex.Quoting;
import java.net.URLDecoder;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/**
 * Reads the key-value pairs in the comments before and after the SQL. It accepts {@code
 * key='url-encoded'}, Metabase's {@code key: value} and JSON's {@code "key": value}.
 */
final class CommentPairs {
  static final String HINT_PREFIX = "sluice.";
  static final int MAX_PAIRS = 32;
  static final int MAX_KEY_LENGTH = 64;
  static final int MAX_VALUE_LENGTH = 256;

  /** The longest encoding of a value: a character takes at most four percent-encoded bytes. */
  private static final int MAX_WRITTEN_LENGTH = MAX_VALUE_LENGTH * 12;

  private final Map<String, String> pairs = new LinkedHashMap<>();
  private int tags;
  private int hints;

  private CommentPairs() {}

  /** The pairs before {@code head} and after {@code tail}. Of two with one key the later wins. */
  static Map<String, String> read(String sql, int head, int tail, Dialect dialect) {
    CommentPairs reader = new CommentPairs();
    reader.comments(sql, 0, head, dialect);
    reader.comments(sql, tail, sql.length(), dialect);
    return Collections.unmodifiableMap(reader.pairs);
  }

  private void comments(String sql, int at, int to, Dialect dialect) {
    while (at < to) {
      int end = Quoting.comment(sql, at, dialect);
      if (end == Quoting.UNKNOWN) {
        return;
      } else if (end > at) {
        comment(sql.substring(at + 1, sql.startsWith("/*", at) ? end - 2 : end));
      }
      at = Math.max(end, at + 1);
    }
  }

  private void comment(String text) {
    boolean metabase = text.contains("Metabase::");
    int at = 0;
    while (at < text.length()) {
      int start = at;
      if (!Character.isLetterOrDigit(text.charAt(at)) && text.charAt(at) != '_') {
        at++;
        continue;
      }
      while (isKeyPart(peek(text, at))) {
        at++;
      }
      boolean json = text.startsWith("\"", at) && text.startsWith("\"", start - 1);
      int sign = skipBlanks(text, json ? at + 1 : at);
      boolean colon = peek(text, sign) == ':' && peek(text, sign + 1) != ':';
      if (json ? colon : peek(text, sign) == '=' || (metabase && colon)) {
        at = value(text.substring(start, at), text, skipBlanks(text, sign + 1), json);
      }
    }
  }

  /** Reads the value that starts at an offset, and returns its end. */
  private int value(String key, String text, int start, boolean json) {
    char quote = peek(text, start);
    if (quote == '\'' || quote == '"') {
      int end = Quoting.escaped(text, start, quote);
      if (end == Quoting.UNKNOWN) {
        return text.length();
      }
      String value =
          unescape(text, start + 1, Math.min(end - 1, start + MAX_WRITTEN_LENGTH), quote);
      put(key, json ? value : urlDecode(value));
      return end;
    }
    int end = start;
    while (end < text.length()
        && text.charAt(end) > ' '
        && ",;{}[]".indexOf(text.charAt(end)) < 0) {
      end++;
    }
    if (end > start && !(json && text.startsWith("null", start))) {
      put(key, text.substring(start, end));
    }
    return end;
  }

  private void put(String writtenKey, String value) {
    String key = urlDecode(writtenKey);
    boolean hint = key.regionMatches(true, 0, HINT_PREFIX, 0, HINT_PREFIX.length());
    key = hint ? key.toLowerCase(Locale.ROOT) : key;
    if (key.length() <= MAX_KEY_LENGTH
        && (pairs.containsKey(key) || (hint ? hints++ : tags++) < MAX_PAIRS)) {
      pairs.put(key, value.substring(0, Math.min(value.length(), MAX_VALUE_LENGTH)));
    }
  }

  private static String unescape(String text, int from, int to, char quote) {
    StringBuilder out = new StringBuilder(to - from);
    int at = from;
    while (at < to) {
      char c = text.charAt(at++);
      if (c == quote) {
        at++;
      } else if (c == '\\' && at < to) {
        c = text.charAt(at++);
        int control = quote == '"' ? "bfnrt".indexOf(c) : -1;
        if (control >= 0) {
          c = "\b\f\n\r\t".charAt(control);
        } else if (c == 'u' && isHex(text, at, 4)) {
          c = (char) Integer.parseInt(text, at, at + 4, 16);
          at += 4;
        } else if ("\\/'\"".indexOf(c) < 0) {
          out.append('\\');
        }
      }
      out.append(c);
    }
    return out.toString();
  }

  /** A value that a person wrote, such as {@code 100%} or {@code a+b}, stays as it is. */
  private static String urlDecode(String value) {
    int percent = value.indexOf('%');
    if (percent < 0) {
      return value;
    }
    for (; percent >= 0; percent = value.indexOf('%', percent + 1)) {
      if (!isHex(value, percent + 1, 2)) {
        return value;
      }
    }
    return URLDecoder.decode(value.replace("+", "%2B"), UTF_8);
  }

  private static boolean isHex(String text, int from, int length) {
    for (int at = from; at < from + length; at++) {
      if (!HexFormat.isHexDigit(peek(text, at))) {
        return false;
      }
    }
    return true;
  }

  private static boolean isKeyPart(char c) {
    return Character.isLetterOrDigit(c) || c == '_' || c == '.' || c == '-' || c == '%';
  }

  private static int skipBlanks(String text, int at) {
    while (at < text.length() && Lexer.isBlank(text.charAt(at))) {
      at++;
    }
    return at;
  }
}
