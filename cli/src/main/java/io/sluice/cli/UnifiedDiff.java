package io.sluice.cli;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.DiffAlgorithmListener;
import io.sluice.cli.text.Numbers;
import io.sluice.cli.text.Style;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jline.utils.AttributedString;

/** Formats the difference between two texts as a coloured unified diff. */
final class UnifiedDiff {
  /** The time to compare grows with the square of the changed lines. */
  private static final int MOST_CHANGED_LINES = 5000;

  private static final int CONTEXT_LINES = 3;

  private UnifiedDiff() {}

  static List<AttributedString> between(
      String oldName, String oldText, String newName, String newText) {
    List<String> before = lines(oldText);
    try {
      var patch = DiffUtils.diff(before, lines(newText), new ChangeLimit());
      if (patch.getDeltas().isEmpty()) {
        return List.of(Style.PLAIN.of("Only white space differs."));
      }
      return UnifiedDiffUtils.generateUnifiedDiff(oldName, newName, before, patch, CONTEXT_LINES)
          .stream()
          .map(line -> style(line).of(line))
          .toList();
    } catch (CancellationException e) {
      return List.of(
          Style.WARNING.of(
              "Over " + Numbers.count(MOST_CHANGED_LINES) + " lines differ: too many to show."));
    }
  }

  private static List<String> lines(String text) {
    return text.replace("\t", "    ").lines().toList();
  }

  private static Style style(String line) {
    return switch (line.charAt(0)) {
      case '+' -> Style.GOOD;
      case '-' -> Style.BAD;
      case '@' -> Style.FAINT;
      default -> Style.PLAIN;
    };
  }

  private static final class ChangeLimit implements DiffAlgorithmListener {
    @Override
    public void diffStart() {}

    @Override
    public void diffStep(int changedLines, int allLines) {
      if (changedLines > MOST_CHANGED_LINES) {
        throw new CancellationException();
      }
    }

    @Override
    public void diffEnd() {}
  }
}
