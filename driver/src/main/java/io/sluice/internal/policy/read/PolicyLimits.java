package io.sluice.internal.policy.read;

import java.time.Duration;

/**
 * The largest sizes and counts that a policy may have, which keep loading and routing quick. They
 * are listed in docs/policy.md.
 */
public final class PolicyLimits {
  public static final int FILE_BYTES = 10 * 1024 * 1024;
  static final int NESTING = 32;
  public static final int JSON_VALUES = 1_000_000;
  public static final int RULES = 10_000;
  public static final int QUEUES = 10_000;
  public static final int PROJECTS = 100_000;
  static final int CHAIN = 32;
  static final int NAME_LENGTH = 256;
  static final int DENY_LENGTH = 1_000;
  static final int FAULTS = 200;

  /** Small enough that slots and waiting room add up without overflow. */
  public static final int COUNT = 1_000_000_000;

  /** The largest limit of a rate, which needs memory for each admission in its period. */
  public static final int RATE = 1_000_000;

  public static final int WEIGHT = 1_000_000;
  public static final Duration DURATION = Duration.ofDays(365);

  /** Characters of one regular expression, its counted repeats written out. */
  static final int EXPRESSION_SIZE = 10_000;

  /** The same, over all regular expressions of a file. */
  static final int ALL_EXPRESSIONS_SIZE = 1_000_000;

  private PolicyLimits() {}
}
