package io.sluice.internal.policy.read;

import io.sluice.internal.policy.read.InvalidPolicyException.Fault;
import io.sluice.internal.policy.read.Json.Node;
import io.sluice.internal.support.Spelling;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** Collects the faults of one file, so that its author sees them all at once. */
public final class FaultCollector {
  private static final int SUGGESTIONS = 20;

  private final String file;
  private final List<Fault> found = new ArrayList<>();
  private int count;

  public FaultCollector(String file) {
    this.file = file;
  }

  public void add(Node at, String problem, String cure) {
    add(at.line(), problem, cure);
  }

  public void add(int line, String problem, String cure) {
    if (++count <= PolicyLimits.FAULTS) {
      found.add(new Fault(file, line, problem, cure));
    }
  }

  /** Reports a name that the file uses but doesn't define under the key {@code what + "s"}. */
  public void undefined(Node name, String what, Collection<String> defined) {
    String cure = "Define it under \"" + what + "s\".";
    // Each suggestion looks at every name, which many faults would make quadratic.
    add(
        name,
        "the " + what + " " + Spelling.quote(name.text()) + " is not defined",
        count < SUGGESTIONS ? Spelling.didYouMean(name.text(), defined, cure) : cure);
  }

  public int count() {
    return count;
  }

  public void throwIfAny() throws InvalidPolicyException {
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
