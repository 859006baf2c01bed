package io.sluice.internal.policy.read;

import java.util.ArrayDeque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Estimates the compiled size of a regular expression, so that a huge one can be refused. RE2/J
 * writes counted repeats out, so the twenty characters of <code>((a{999}){999}){999}</code> would
 * fill the heap. It also recurses once for each step that reads no character, so such steps weigh
 * more, to spare a small thread's stack.
 */
final class ExpressionSize {
  private static final int BRANCH = 20;

  /**
   * The items that end with a closing mark: quoted text, a character's code, a class and a counted
   * repeat. Neither a class's first bracket nor the one that ends {@code [:alpha:]} closes it.
   */
  private static final Pattern ENCLOSED =
      Pattern.compile(
          String.join(
              "|",
              "\\\\Q.*?(?:\\\\E|\\z)", // \Qa.b\E
              "\\\\x\\{[^}]*}?", // \x{1F600}
              "\\[\\^?]?(?:\\\\.|\\[:[a-z^]*:]|[^]])*+]?", // [^]a\][:alpha:]]
              "\\{[0-9,]*}"), // {2,5}
          Pattern.DOTALL);

  private ExpressionSize() {}

  /** Returns its size with counted repeats written out, or some number over the limit. */
  static long of(String pattern) {
    var groupStarts = new ArrayDeque<Long>();
    long size = 0;
    long lastItem = 0;
    int at = 0;
    while (at < pattern.length() && size <= PolicyLimits.EXPRESSION_SIZE) {
      char c = pattern.charAt(at);
      int end = endOfItem(pattern, at);
      if (c == '{' && end > at + 1) {
        long grown = lastItem * Math.max(1, largestNumber(pattern, at, end)) + BRANCH;
        size += grown - lastItem;
        lastItem = grown;
      } else if (c == '(') {
        groupStarts.push(size);
        size += BRANCH;
        if (groupStarts.size() > PolicyLimits.NESTING) {
          return Long.MAX_VALUE;
        }
      } else if (c == ')' && !groupStarts.isEmpty()) {
        size += BRANCH;
        // A group of flags alone is no item: a repeat after it applies to what came before.
        lastItem = Math.max(size - groupStarts.pop(), isFlags(pattern, at) ? size : 0);
      } else {
        long item = weight(pattern, at, end);
        size += item;
        boolean noItem = "*+?".indexOf(c) >= 0 || pattern.startsWith("\\Q\\E", at);
        lastItem = noItem ? lastItem + item : item;
      }
      at = end;
    }
    return Math.max(size, pattern.length());
  }

  private static int weight(String pattern, int at, int end) {
    if (pattern.startsWith("\\Q", at)) {
      return end - at;
    }
    boolean escape = pattern.charAt(at) == '\\' && end <= pattern.length();
    return (escape ? "bBAz" : "*+?|^$").indexOf(pattern.charAt(escape ? at + 1 : at)) >= 0
        ? BRANCH
        : 1;
  }

  private static boolean isFlags(String pattern, int close) {
    int at = close - 1;
    while (at > 0 && "imsU-".indexOf(pattern.charAt(at)) >= 0) {
      at--;
    }
    return pattern.startsWith("(?", at - 1);
  }

  private static int endOfItem(String pattern, int at) {
    Matcher enclosed = ENCLOSED.matcher(pattern).region(at, pattern.length());
    return enclosed.lookingAt() ? enclosed.end() : at + (pattern.charAt(at) == '\\' ? 2 : 1);
  }

  private static long largestNumber(String pattern, int open, int end) {
    long largest = 0;
    long number = 0;
    for (int at = open + 1; at < end - 1; at++) {
      char c = pattern.charAt(at);
      number = c == ',' ? 0 : Math.min(Integer.MAX_VALUE, number * 10 + (c - '0'));
      largest = Math.max(largest, number);
    }
    return largest;
  }
}
