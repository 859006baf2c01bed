package io.sluice.internal.policy;

import java.time.Duration;

/** The bounds of a policy, which keep loading and routing quick. See docs/policy.md. */
final class Limits {
  static final int FILE_BYTES = 10 * 1024 * 1024;
  static final int NESTING = 32;
  static final int JSON_VALUES = 1_000_000;
  static final int RULES = 10_000;
  static final int QUEUES = 10_000;
  static final int PROJECTS = 100_000;
  static final int CHAIN = 32;
  static final int NAME_LENGTH = 256;
  static final int DENY_LENGTH = 1_000;
  static final int FAULTS = 200;

  /** Small enough that slots and waiting room add up without overflow. */
  static final int COUNT = 1_000_000_000;

  /** An exact rate remembers the time of each admission in its period. */
  static final int RATE = 1_000_000;

  static final int WEIGHT = 1_000_000;
  static final Duration DURATION = Duration.ofDays(365);

  /** Characters of one regular expression, its counted repeats written out. */
  static final int EXPRESSION_SIZE = 10_000;

  /** The same, over all regular expressions of a file. */
  static final int ALL_EXPRESSIONS_SIZE = 1_000_000;

  /** Characters of a value that a backtracking expression may be given. */
  static final int JAVA_VALUE_LENGTH = 1_024;

  /** Characters that a backtracking expression may look at in one match. */
  static final int JAVA_MATCH_STEPS = 5_000_000;

  private Limits() {}
}
