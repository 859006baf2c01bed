package io.sluice.internal.policy;

import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A regular expression over a whole value. */
sealed interface Expression {
  /**
   * Returns whether the whole value matches.
   *
   * @throws TooCostly if a backtracking expression can't tell within its limits
   */
  boolean matches(String value, boolean ignoreCase);

  /** A match was given up. Either answer could be wrong, so the statement is rejected. */
  final class TooCostly extends RuntimeException {
    TooCostly(String why) {
      super(why, null, false, false);
    }
  }

  /** Plain words between bars, as most conditions are. They need no engine. */
  record Words(Set<String> exact, Set<String> folded) implements Expression {
    private static final String SPECIAL = "\\^$.?*+()[]{}";

    Words(String word) {
      this(Set.of(word), Set.of(Spelling.fold(word)));
    }

    /** Returns null if the pattern is more than words. */
    static @Nullable Words of(String pattern) {
      for (int i = 0; i < pattern.length(); i++) {
        if (SPECIAL.indexOf(pattern.charAt(i)) >= 0) {
          return null;
        }
      }
      var exact = new HashSet<String>();
      Collections.addAll(exact, pattern.split("\\|", -1));
      var folded = new HashSet<String>();
      for (String word : exact) {
        folded.add(Spelling.fold(word));
      }
      return new Words(exact, folded);
    }

    @Override
    public boolean matches(String value, boolean ignoreCase) {
      return ignoreCase ? folded.contains(Spelling.fold(value)) : exact.contains(value);
    }
  }

  /** An RE2 expression, whose time is linear in the value. Its flags decide about case. */
  record Linear(com.google.re2j.Pattern pattern) implements Expression {
    /** Throws {@link IllegalArgumentException}, so that no caller has to load RE2/J's own. */
    static Expression of(String pattern, boolean dotAll, boolean ignoreCase) {
      if (FoldingHang.threatens(pattern, ignoreCase)) {
        throw new IllegalArgumentException(
            "RE2/J can't ignore the case of U+1C80 to U+1C88, so no range may span them");
      }
      int flags =
          (dotAll ? com.google.re2j.Pattern.DOTALL : 0)
              | (ignoreCase ? com.google.re2j.Pattern.CASE_INSENSITIVE : 0);
      try {
        return new Linear(com.google.re2j.Pattern.compile(pattern, flags));
      } catch (com.google.re2j.PatternSyntaxException e) {
        throw new IllegalArgumentException(e.getDescription(), e);
      }
    }

    @Override
    public boolean matches(String value, boolean ignoreCase) {
      return pattern.matches(value);
    }
  }

  /** A Java expression, as Presto's are. It backtracks, so its input and its steps are bounded. */
  record Backtracking(Pattern exact, Pattern folded) implements Expression {
    static Expression of(String pattern) {
      try {
        return new Backtracking(
            Pattern.compile(pattern),
            Pattern.compile(pattern, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE));
      } catch (java.util.regex.PatternSyntaxException e) {
        throw new IllegalArgumentException(e.getDescription(), e);
      }
    }

    @Override
    public boolean matches(String value, boolean ignoreCase) {
      if (value.length() > Limits.JAVA_VALUE_LENGTH) {
        throw new TooCostly("is longer than " + Limits.JAVA_VALUE_LENGTH + " characters");
      }
      try {
        return (ignoreCase ? folded : exact).matcher(new Metered(value)).matches();
      } catch (StackOverflowError e) {
        throw Metered.spent();
      }
    }
  }

  /** A value that counts how often it is looked at. */
  final class Metered implements CharSequence {
    private final String value;
    private int steps;

    Metered(String value) {
      this.value = value;
    }

    static TooCostly spent() {
      return new TooCostly("takes its expression too long to match");
    }

    @Override
    public char charAt(int index) {
      if (++steps > Limits.JAVA_MATCH_STEPS) {
        throw spent();
      }
      return value.charAt(index);
    }

    @Override
    public int length() {
      return value.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return value.subSequence(start, end);
    }

    @Override
    public String toString() {
      return value;
    }
  }
}
