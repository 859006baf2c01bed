package io.sluice.internal.policy.match;

import io.sluice.internal.support.Spelling;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The compiled pattern of a condition, which must match a whole value. */
public sealed interface Expression {
  /**
   * Returns whether the whole value matches.
   *
   * @throws TooCostlyException if a backtracking expression can't tell within its limits
   */
  boolean matches(String value, boolean ignoreCase);

  /**
   * Thrown when a match exceeds its limits. Either answer could be wrong, so the statement is
   * rejected.
   */
  final class TooCostlyException extends RuntimeException {
    TooCostlyException(String why) {
      super(why, null, false, false);
    }
  }

  /** Plain alternatives such as {@code ann|bob}, which are matched by a set lookup. */
  record Literals(Set<String> exact, Set<String> folded) implements Expression {
    private static final String SPECIAL = "\\^$.?*+()[]{}";

    public Literals(String word) {
      this(Set.of(word), Set.of(Spelling.fold(word)));
    }

    /** Returns null if the pattern needs a regular expression engine. */
    public static @Nullable Literals of(String pattern) {
      if (pattern.chars().anyMatch(c -> SPECIAL.indexOf(c) >= 0)) {
        return null;
      }
      Set<String> exact = new HashSet<>(List.of(pattern.split("\\|", -1)));
      return new Literals(exact, exact.stream().map(Spelling::fold).collect(Collectors.toSet()));
    }

    @Override
    public boolean matches(String value, boolean ignoreCase) {
      return ignoreCase ? folded.contains(Spelling.fold(value)) : exact.contains(value);
    }
  }

  /** An RE2 expression, whose time is linear in the value. Its flags decide about case. */
  record Linear(com.google.re2j.Pattern pattern) implements Expression {
    /** Compiles a pattern, or throws {@link IllegalArgumentException} with the reason. */
    public static Expression of(String pattern, boolean dotAll, boolean ignoreCase) {
      if (CaseFoldingGuard.wouldHang(pattern, ignoreCase)) {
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
    /** The longest value, in characters, that may be matched. */
    private static final int MAX_VALUE_LENGTH = 1_024;

    public static Expression of(String pattern) {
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
      if (value.length() > MAX_VALUE_LENGTH) {
        throw new TooCostlyException("is longer than " + MAX_VALUE_LENGTH + " characters");
      }
      try {
        return (ignoreCase ? folded : exact).matcher(new StepCountingText(value)).matches();
      } catch (StackOverflowError e) {
        throw StepCountingText.tooManySteps();
      }
    }
  }

  /** Wraps a value, and aborts a match that reads its characters too many times. */
  final class StepCountingText implements CharSequence {
    /** The most characters that one match may look at. */
    private static final int MAX_STEPS = 5_000_000;

    private final String value;
    private int steps;

    private StepCountingText(String value) {
      this.value = value;
    }

    static TooCostlyException tooManySteps() {
      return new TooCostlyException("takes its expression too long to match");
    }

    @Override
    public char charAt(int index) {
      if (++steps > MAX_STEPS) {
        throw tooManySteps();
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
