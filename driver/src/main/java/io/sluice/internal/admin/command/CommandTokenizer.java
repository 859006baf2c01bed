package io.sluice.internal.admin.command;

import static io.sluice.internal.admin.command.CommandException.Kind.SYNTAX;

import io.sluice.internal.support.Spelling;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads the tokens of a command from left to right, with the same quoting on every database. It
 * remembers each token tried at the current position, so a syntax error can list what was expected.
 */
final class CommandTokenizer {
  private static final int MAX_TOKEN_LENGTH = 1024;
  private static final String QUOTES = "\"`'";
  private static final String WORD_SYMBOLS = "_-.${}";

  private final String text;
  private final List<String> expected = new ArrayList<>();

  /** Where the last token ended, and where the next starts. */
  private int lastEnd;

  private int at;
  private int parameters;

  CommandTokenizer(String text, int start) {
    this.text = text;
    moveTo(start);
  }

  /** Takes a keyword, in any letter case, or a symbol, if it is next. */
  boolean accept(String token) {
    int end = at + token.length();
    boolean word = isWordPart(token.charAt(0));
    if (text.regionMatches(true, at, token, 0, token.length()) && (!word || wordEnd() == end)) {
      moveTo(end);
      return true;
    }
    expected.add(word ? token : '"' + token + '"');
    return false;
  }

  void expect(String... tokens) throws CommandException {
    for (String token : tokens) {
      if (!accept(token)) {
        throw error();
      }
    }
  }

  /** Takes a bare or quoted name, number or string. */
  String name(String what) throws CommandException {
    int end = wordEnd();
    String name;
    if (end > at) {
      name = text.substring(at, end);
    } else if (isQuote()) {
      String quote = text.substring(at, at + 1);
      end = quoteEnd(quote);
      name = text.substring(at + 1, end - 1).replace(quote + quote, quote);
    } else {
      throw error(what);
    }
    if (name.length() > MAX_TOKEN_LENGTH) {
      throw errorAt(at, what + " may have at most " + MAX_TOKEN_LENGTH + " characters.");
    }
    moveTo(end);
    return name;
  }

  /** Takes a name, NULL or a parameter. */
  Argument value(String what) throws CommandException {
    int tried = expected.size();
    if (accept("?")) {
      return new Argument(what, null, ++parameters);
    } else if (accept("NULL")) {
      return new Argument(what, null, 0);
    }
    expected.subList(tried, expected.size()).clear();
    return new Argument(what, name(what), 0);
  }

  /** Returns all the text after the last token, comments included. */
  String rest(String what) throws CommandException {
    if (at == text.length() || text.charAt(at) == ';') {
      throw error(what);
    }
    return text.substring(lastEnd);
  }

  /** Takes any semicolons and the end of the text. Returns how many parameters there were. */
  int end() throws CommandException {
    while (text.startsWith(";", at)) {
      moveTo(at + 1);
    }
    if (at < text.length()) {
      throw error("the end of the statement");
    }
    return parameters;
  }

  int position() {
    return at;
  }

  private CommandException error(String alsoExpected) {
    expected.add(alsoExpected);
    return error();
  }

  private CommandException error() {
    int last = expected.size() - 1;
    String others = last == 0 ? "" : String.join(", ", expected.subList(0, last)) + " or ";
    return errorAt(at, "expected " + others + expected.get(last) + ", but found " + found() + ".");
  }

  CommandException errorAt(int position, String problem) {
    return new CommandException(
        SYNTAX, "Syntax error in SLUICE statement at position " + (position + 1) + ": " + problem);
  }

  /** Describes the next token for an error. It never repeats a literal, which may be a secret. */
  private String found() {
    if (at == text.length()) {
      return "the end of the statement";
    } else if (isQuote()) {
      return "quoted text";
    } else if (Character.isDigit(text.charAt(at))) {
      return "a number";
    } else if (text.startsWith("/*", at)) {
      return "a comment that is never closed";
    }
    return Spelling.quote(text.substring(at, Math.max(wordEnd(), text.offsetByCodePoints(at, 1))));
  }

  private boolean isQuote() {
    return at < text.length() && QUOTES.indexOf(text.charAt(at)) >= 0;
  }

  private int quoteEnd(String quote) throws CommandException {
    int end = at;
    do {
      end = text.indexOf(quote, end + 1) + 1;
      if (end == 0) {
        throw errorAt(at, "expected a closing " + quote + " for the one here.");
      }
    } while (text.startsWith(quote, end));
    return end;
  }

  private int wordEnd() {
    int end = at;
    while (end < text.length() && isWordPart(text.charAt(end)) && !text.startsWith("--", end)) {
      end++;
    }
    return end;
  }

  private static boolean isWordPart(char c) {
    return Character.isLetterOrDigit(c) || WORD_SYMBOLS.indexOf(c) >= 0;
  }

  private void moveTo(int end) {
    expected.clear();
    lastEnd = end;
    at = end;
    while (at < text.length()) {
      if (Character.isWhitespace(text.charAt(at)) || Character.isSpaceChar(text.charAt(at))) {
        at++;
      } else if (text.startsWith("--", at)) {
        while (at < text.length() && text.charAt(at) != '\n' && text.charAt(at) != '\r') {
          at++;
        }
      } else if (text.startsWith("/*", at) && text.indexOf("*/", at + 2) >= 0) {
        at = text.indexOf("*/", at + 2) + 2;
      } else {
        return;
      }
    }
  }
}
