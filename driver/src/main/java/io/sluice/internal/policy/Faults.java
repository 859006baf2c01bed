package io.sluice.internal.policy;

import io.sluice.internal.policy.InvalidPolicyException.Fault;
import io.sluice.internal.policy.Json.Node;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** Collects the faults of one file, so that its author sees them all at once. */
final class Faults {
  private static final int SUGGESTIONS = 20;

  private final String file;
  private final List<Fault> found = new ArrayList<>();
  private int count;

  Faults(String file) {
    this.file = file;
  }

  void add(Node at, String problem, String cure) {
    add(at.line(), problem, cure);
  }

  void add(int line, String problem, String cure) {
    if (++count <= Limits.FAULTS) {
      found.add(new Fault(file, line, problem, cure));
    }
  }

  /** Reports a name that the file uses but doesn't define under the key {@code what + "s"}. */
  void undefined(Node name, String what, Collection<String> defined) {
    String cure = "Define it under \"" + what + "s\".";
    // Each suggestion looks at every name, which many faults would make quadratic.
    add(
        name,
        "the " + what + " " + Spelling.quote(name.text()) + " is not defined",
        count < SUGGESTIONS ? Spelling.didYouMean(name.text(), defined, cure) : cure);
  }

  int count() {
    return count;
  }

  void throwIfAny() throws InvalidPolicyException {
    if (count == 0) {
      return;
    }
    found.sort(Comparator.comparingInt(Fault::line));
    if (count > found.size()) {
      int more = count - found.size();
      found.add(new Fault(file, 0, "there are " + more + " more faults", "Mend these first."));
    }
    throw new InvalidPolicyException(found);
  }
}
