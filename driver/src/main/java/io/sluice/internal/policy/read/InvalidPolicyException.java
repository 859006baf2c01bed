package io.sluice.internal.policy.read;

import java.util.List;

/** Thrown when a policy can't be loaded. The message lists its faults, one on each line. */
public final class InvalidPolicyException extends Exception {
  private static final int LISTED = 20;

  /**
   * One mistake in a policy, and how to fix it.
   *
   * @param line counted from 1; 0 if the fault is the whole file's
   */
  public record Fault(String file, int line, String problem, String cure) {
    @Override
    public String toString() {
      return file + (line > 0 ? ", line " + line : "") + ": " + problem + ". " + cure;
    }
  }

  private final List<Fault> faults;

  public InvalidPolicyException(List<Fault> faults) {
    super(list(faults));
    this.faults = List.copyOf(faults);
  }

  public InvalidPolicyException(String file, int line, String problem, String cure) {
    this(List.of(new Fault(file, line, problem, cure)));
  }

  /** Returns the faults in the order of their lines. */
  public List<Fault> faults() {
    return faults;
  }

  private static String list(List<Fault> faults) {
    if (faults.size() == 1) {
      return faults.get(0).toString();
    }
    var message = new StringBuilder("The policy has " + faults.size() + " faults:");
    faults.stream().limit(LISTED).forEach(fault -> message.append("\n  ").append(fault));
    if (faults.size() > LISTED) {
      message.append("\n  and ").append(faults.size() - LISTED).append(" more: run sluice check.");
    }
    return message.toString();
  }
}
