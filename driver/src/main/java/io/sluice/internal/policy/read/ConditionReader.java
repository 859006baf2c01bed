package io.sluice.internal.policy.read;

import static io.sluice.internal.support.Spelling.quote;

import io.sluice.internal.policy.match.Condition;
import io.sluice.internal.policy.match.Condition.Subject;
import io.sluice.internal.policy.match.Expression;
import io.sluice.internal.policy.read.Json.Node;
import io.sluice.internal.support.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the conditions of a file's rules, and compiles each pattern with the regular expression
 * engine that its subject needs.
 */
final class ConditionReader {
  private final FaultCollector faults;
  private final JsonValues values;
  private long compiledSize;

  ConditionReader(FaultCollector faults, JsonValues values) {
    this.faults = faults;
    this.values = values;
  }

  List<Condition> read(Map<String, Node> rule) {
    var conditions = new ArrayList<Condition>();
    for (Subject subject : Subject.values()) {
      int dot = subject.key().indexOf('.') + 1;
      for (Map.Entry<String, Node> member : rule.entrySet()) {
        String key = member.getKey();
        if (dot == 0 ? key.equals(subject.key()) : key.regionMatches(0, subject.key(), 0, dot)) {
          Condition condition =
              condition(key, subject, dot == 0 ? "" : key.substring(dot), member.getValue());
          if (condition != null) {
            conditions.add(condition);
          }
        }
      }
    }
    return conditions;
  }

  private @Nullable Condition condition(String key, Subject subject, String tag, Node node) {
    if (node.shape() == Json.Shape.ARRAY) {
      faults.add(node, quote(key) + " must be one expression, not a list", "Write \"a|b|c\".");
      return null;
    }
    String pattern = values.text(node);
    if (pattern == null || (pattern.isEmpty() && usesJavaRegex(subject))) {
      return null;
    }
    Expression expression = Expression.Literals.of(pattern);
    if (expression == null) {
      expression = compile(subject, pattern, node);
    }
    if (expression == null) {
      return null;
    }
    checkChoices(subject.choices(), expression, node);
    return new Condition(key, subject, tag, pattern, expression);
  }

  private @Nullable Expression compile(Subject subject, String pattern, Node node) {
    if (!checkSize(subject, pattern, node)) {
      return null;
    }
    try {
      if (usesJavaRegex(subject)) {
        return Expression.Backtracking.of(pattern);
      }
      return subject == Subject.SESSION
          ? session(pattern)
          : Expression.Linear.of(pattern, true, subject.ignoresCase());
    } catch (IllegalArgumentException e) {
      faults.add(
          node,
          quote(pattern)
              + " is no regular expression: "
              + Spelling.visible(String.valueOf(e.getMessage())),
          cure(subject, pattern));
      return null;
    } catch (StackOverflowError e) {
      // RE2/J compiles {0,1000} with a thousand nested frames, which can overflow a small stack.
      tooLarge(pattern, node);
      return null;
    }
  }

  /**
   * Compiles a {@code session.NAME} pattern, which Presto reads with Java's engine. RE2 is used
   * where it can be, but it refuses lookaround and misreads a class intersection.
   */
  private static Expression session(String pattern) {
    if (pattern.contains("&&")) {
      return Expression.Backtracking.of(pattern);
    }
    try {
      return Expression.Linear.of(pattern, false, false);
    } catch (IllegalArgumentException e) {
      return Expression.Backtracking.of(pattern);
    }
  }

  private boolean checkSize(Subject subject, String pattern, Node node) {
    // Java's engine counts repeats instead of writing them out.
    long size = usesJavaRegex(subject) ? pattern.length() : ExpressionSize.of(pattern);
    if (size > PolicyLimits.EXPRESSION_SIZE) {
      tooLarge(pattern, node);
      return false;
    }
    if (compiledSize <= PolicyLimits.ALL_EXPRESSIONS_SIZE) {
      compiledSize += size;
      if (compiledSize <= PolicyLimits.ALL_EXPRESSIONS_SIZE) {
        return true;
      }
      faults.add(
          node,
          "the expressions come to more than " + PolicyLimits.ALL_EXPRESSIONS_SIZE + " characters",
          "Use fewer. Plain names, and lists of them such as \"a|b\", don't count.");
    }
    return false;
  }

  private void tooLarge(String pattern, Node node) {
    faults.add(
        node,
        "the expression " + quote(pattern) + " is too large",
        "Split it over several rules, or give its {n} repeats smaller numbers.");
  }

  /**
   * Reports a pattern that matches none of the possible values. A misspelt type in a {@code deny}
   * rule would let through what the rule is meant to stop.
   */
  private void checkChoices(List<String> choices, Expression expression, Node node) {
    if (choices.isEmpty()) {
      return;
    }
    if (expression instanceof Expression.Literals) {
      for (String word : node.text().split("\\|", -1)) {
        checkChoice(choices, new Expression.Literals(word), word, node);
      }
    } else {
      checkChoice(choices, expression, node.text(), node);
    }
  }

  private void checkChoice(List<String> choices, Expression expression, String text, Node node) {
    if (choices.stream().anyMatch(choice -> expression.matches(choice, true))) {
      return;
    }
    faults.add(
        node,
        "no " + node.key() + " matches " + quote(text),
        Spelling.didYouMean(text, choices, "Use " + String.join(", ", choices) + "."));
  }

  private static String cure(Subject subject, String pattern) {
    if (pattern.startsWith("*")) {
      return "Write .* for any text.";
    }
    return "Put \\\\ before a bracket or other sign that is meant as itself."
        + (usesJavaRegex(subject) ? "" : " RE2 has no lookaround or back-references.");
  }

  private static boolean usesJavaRegex(Subject subject) {
    return subject == Subject.USER || subject == Subject.SOURCE;
  }
}
