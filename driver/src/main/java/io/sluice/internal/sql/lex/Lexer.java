package io.sluice.internal.sql.lex;

import static io.sluice.internal.sql.lex.Quoting.peek;

import org.jspecify.annotations.Nullable;

/**
 * Splits a text into tokens, skipping blanks and comments. It runs for each statement, so it keeps
 * no state and allocates nothing. It returns a <em>lexeme</em>: a token with its start and end,
 * packed into one long.
 */
public final class Lexer {
  private static final int OFFSET_BITS = 28;

  /** The longest text whose offsets fit a lexeme. */
  public static final int MAX_LENGTH = (1 << OFFSET_BITS) - 1;

  private static final Token[] TOKENS = Token.values();
  private static final int NO_LETTER = 27;

  /** The {@link KeywordTable} code of each ASCII character, or zero if it can't be in a word. */
  private static final byte[] WORD_BITS = new byte[128];

  /** The token that each ASCII character starts, or null if that depends on dialect or context. */
  private static final @Nullable Token[] STARTS = new Token[128];

  static {
    for (char c = 0; c < WORD_BITS.length; c++) {
      if (Character.isLetter(c) || c == '_') {
        WORD_BITS[c] = (byte) (c & 31);
        STARTS[c] = Token.NAME;
      } else if (isDigit(c) || c == '$') {
        WORD_BITS[c] = NO_LETTER;
      } else if ("=<>*+:".indexOf(c) >= 0) {
        STARTS[c] = Token.SYMBOL;
      }
    }
    STARTS[';'] = Token.SEMICOLON;
    STARTS['('] = Token.OPEN;
    STARTS[')'] = Token.CLOSE;
    STARTS[','] = Token.COMMA;
    STARTS['?'] = Token.PARAMETER;
  }

  private Lexer() {}

  public static Token token(long lexeme) {
    return TOKENS[(int) (lexeme >>> (2 * OFFSET_BITS))];
  }

  public static int start(long lexeme) {
    return (int) (lexeme >>> OFFSET_BITS) & MAX_LENGTH;
  }

  public static int end(long lexeme) {
    return (int) lexeme & MAX_LENGTH;
  }

  /** The first lexeme at or after an offset. */
  public static long next(String sql, int at, Dialect dialect) {
    // The common cases are kept small enough for the compiler to inline.
    for (; at < sql.length(); at++) {
      char c = sql.charAt(at);
      if (c > ' ') {
        Token token = c < 128 ? STARTS[c] : null;
        if (token == null) {
          return uncommon(sql, at, dialect);
        }
        return token == Token.NAME ? word(sql, at, dialect) : lexeme(token, at, at + 1);
      }
    }
    return lexeme(Token.END_OF_TEXT, at, at);
  }

  private static long uncommon(String sql, int at, Dialect dialect) {
    while (at < sql.length()) {
      char c = sql.charAt(at);
      if (isDigit(c) || (c == '.' && isDigit(peek(sql, at + 1)))) {
        return number(sql, at);
      } else if (c >= 'A' && isWordPart(c)) {
        return word(sql, at, dialect);
      }
      int end = isBlank(c) ? at + 1 : Quoting.comment(sql, at, dialect);
      if (end == at) {
        Token token = c < 128 ? STARTS[c] : null;
        return token != null ? lexeme(token, at, at + 1) : symbolOrQuote(sql, at, dialect);
      } else if (end == Quoting.UNKNOWN) {
        return quoted(Token.UNREADABLE, sql, at, end);
      }
      at = end;
    }
    return lexeme(Token.END_OF_TEXT, at, at);
  }

  public static boolean isBlank(char c) {
    return c <= ' ' || (c >= 128 && (c == '\uFEFF' || c == '\u0085' || Character.isSpaceChar(c)));
  }

  static boolean isWordPart(char c) {
    return wordBits(c) != 0;
  }

  private static int wordBits(char c) {
    return c < 128 ? WORD_BITS[c] : isBlank(c) ? 0 : NO_LETTER;
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static long word(String sql, int start, Dialect dialect) {
    long code = 0;
    int end = start;
    for (; end < sql.length(); end++) {
      char c = sql.charAt(end);
      int bits = wordBits(c);
      if (bits == 0) {
        if (c == '\'' && end - start <= 2) {
          return prefixedString(sql, start, end, code, dialect);
        }
        break;
      }
      code = KeywordTable.append(code, bits);
    }
    return lexeme(KeywordTable.find(code, sql, start, end), start, end);
  }

  private static long prefixedString(String sql, int start, int quote, long code, Dialect dialect) {
    boolean oneLetter = quote - start == 1;
    char first = Character.toUpperCase(sql.charAt(start));
    char last = Character.toUpperCase(sql.charAt(quote - 1));
    if (dialect == Dialect.ORACLE && last == 'Q' && (oneLetter || first == 'N')) {
      return quoted(Token.STRING, sql, start, Quoting.alternative(sql, quote));
    } else if (oneLetter && first == 'E' && dialect == Dialect.POSTGRESQL) {
      return quoted(Token.STRING, sql, start, Quoting.extended(sql, quote));
    } else if (oneLetter && (first == 'N' || first == 'X' || first == 'B')) {
      return quoted(Token.STRING, sql, start, Quoting.ordinary(sql, quote, dialect));
    }
    return lexeme(KeywordTable.find(code, sql, start, quote), start, quote);
  }

  private static long symbolOrQuote(String sql, int at, Dialect dialect) {
    char c = sql.charAt(at);
    if (c == '\'') {
      return quoted(Token.STRING, sql, at, Quoting.ordinary(sql, at, dialect));
    } else if (c == '.') {
      return lexeme(Token.DOT, at, at + 1);
    } else if (c == '"') {
      Token token = dialect == Dialect.MYSQL ? Token.STRING : Token.QUOTED_NAME;
      return quoted(token, sql, at, Quoting.ordinary(sql, at, dialect));
    } else if (c == '`' && dialect.quotesWithBackticks()) {
      return quoted(Token.QUOTED_NAME, sql, at, Quoting.doubled(sql, at, '`'));
    } else if (c == '[' && dialect.quotesWithBrackets()) {
      return quoted(Token.QUOTED_NAME, sql, at, Quoting.doubled(sql, at, ']'));
    } else if (c == '$' && isDigit(peek(sql, at + 1))) {
      return lexeme(Token.PARAMETER, at, digits(sql, at + 1));
    } else if (c == '$' && dialect.quotesWithDollars()) {
      int end = Quoting.dollars(sql, at, dialect);
      return end == at ? lexeme(Token.SYMBOL, at, at + 1) : quoted(Token.STRING, sql, at, end);
    } else if ((c == '@' || c == '#') && dialect == Dialect.SQL_SERVER) {
      // A variable or temporary table may be named like a keyword.
      int end = at + 1;
      while (peek(sql, end) == c || isWordPart(peek(sql, end))) {
        end++;
      }
      return lexeme(Token.NAME, at, end);
    } else if (Quoting.isExecutableComment(sql, at, dialect)) {
      return lexeme(Token.EXECUTABLE_COMMENT, at, digits(sql, sql.indexOf('!', at) + 1));
    }
    return lexeme(Token.SYMBOL, at, at + 1);
  }

  /** Letters after a number are not part of it: SQL Server runs {@code SELECT 1DELETE t}. */
  private static long number(String sql, int start) {
    int end = digits(sql, start);
    int radix = peek(sql, end) | 0x20;
    if (end == start + 1
        && sql.charAt(start) == '0'
        && (radix == 'x' || ((radix == 'b' || radix == 'o') && isDigit(peek(sql, end + 1))))) {
      do {
        end++;
      } while (Character.digit(peek(sql, end), 16) >= 0);
      return lexeme(Token.NUMBER, start, end);
    }
    if (peek(sql, end) == '.') {
      end = digits(sql, end + 1);
    }
    if ((peek(sql, end) | 0x20) == 'e') {
      int exponent = peek(sql, end + 1) == '-' || peek(sql, end + 1) == '+' ? end + 2 : end + 1;
      end = isDigit(peek(sql, exponent)) ? digits(sql, exponent) : end;
    }
    return lexeme(Token.NUMBER, start, end);
  }

  private static int digits(String sql, int at) {
    for (; at < sql.length(); at++) {
      char c = sql.charAt(at);
      if (!isDigit(c) && !(c == '_' && isDigit(peek(sql, at + 1)))) {
        break;
      }
    }
    return at;
  }

  private static long quoted(Token token, String sql, int start, int end) {
    return end == Quoting.UNKNOWN
        ? lexeme(Token.UNREADABLE, start, sql.length())
        : lexeme(token, start, end);
  }

  @SuppressWarnings("EnumOrdinal") // Read back by token() alone.
  public static long lexeme(Token token, int start, int end) {
    return (long) token.ordinal() << (2 * OFFSET_BITS) | (long) start << OFFSET_BITS | end;
  }
}
