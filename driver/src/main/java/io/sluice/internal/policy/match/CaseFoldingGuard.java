package io.sluice.internal.policy.match;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Detects the expressions that RE2/J 1.8 never finishes compiling: those that ignore case and name,
 * alone or in a range, a letter from U+1C80 to U+1C88 (github.com/google/re2j/issues/168).
 */
final class CaseFoldingGuard {
  private static final int FIRST = 0x1C80;
  private static final int LAST = 0x1C88;
  private static final Pattern IGNORES_CASE = Pattern.compile("\\(\\?[msU]*i");
  private static final Pattern CHARACTER =
      Pattern.compile("\\\\x\\{0*(\\p{XDigit}{1,6})}|\\\\?(.)", Pattern.DOTALL);

  private CaseFoldingGuard() {}

  static boolean wouldHang(String pattern, boolean ignoreCase) {
    if (!ignoreCase && !IGNORES_CASE.matcher(pattern).find()) {
      return false;
    }
    int firstClass = pattern.indexOf('[');
    int lastClassEnd = pattern.lastIndexOf(']');
    int beforePrevious = 0;
    int previous = 0;
    for (Matcher at = CHARACTER.matcher(pattern); at.find(); ) {
      int c = at.group(1) != null ? Integer.parseInt(at.group(1), 16) : at.group(2).codePointAt(0);
      boolean inClass = firstClass >= 0 && firstClass < at.start() && at.start() < lastClassEnd;
      int from = inClass && previous == '-' ? Math.min(beforePrevious, c) : c;
      if (from <= LAST && c >= FIRST) {
        return true;
      }
      beforePrevious = previous;
      previous = c;
    }
    return false;
  }
}
