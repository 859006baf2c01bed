package io.sluice.internal.policy;

import io.sluice.internal.policy.read.JsonValues;
import io.sluice.internal.policy.read.PolicyLimits;

/**
 * An option of a project or of the organization. Its value is kept as the text that {@code SLUICE
 * ALTER} takes and {@code SLUICE SHOW} gives: a name, or a whole number, in milliseconds for a
 * timeout.
 */
public enum Option {
  INTERACTIVE_QUEUE_TIMEOUT(
      "interactiveQueueTimeout", "default_interactive_query_queue_timeout_ms", "21600000"),
  BATCH_QUEUE_TIMEOUT("batchQueueTimeout", "default_batch_query_queue_timeout_ms", "86400000"),
  MAX_QUEUED_INTERACTIVE("maxQueuedInteractive", "max_queued_interactive", "1000"),
  MAX_QUEUED_BATCH("maxQueuedBatch", "max_queued_batch", "20000"),
  RESERVATION("reservation", "reservation", ""),
  WEIGHT("weight", "weight", "1");

  private final String key;
  private final String sqlName;
  private final String defaultValue;

  Option(String key, String sqlName, String defaultValue) {
    this.key = key;
    this.sqlName = sqlName;
    this.defaultValue = defaultValue;
  }

  /** Returns its key in the policy file. */
  public String key() {
    return key;
  }

  /** Returns its name in {@code SLUICE} statements. */
  public String sqlName() {
    return sqlName;
  }

  String defaultValue() {
    return defaultValue;
  }

  boolean isTimeout() {
    return this == INTERACTIVE_QUEUE_TIMEOUT || this == BATCH_QUEUE_TIMEOUT;
  }

  boolean isProjectOnly() {
    return this == RESERVATION || this == WEIGHT;
  }

  /** The least value of a number. A timeout may also be -1. */
  int min() {
    return isTimeout() || this == WEIGHT ? 1 : 0;
  }

  long max() {
    if (isTimeout()) {
      return PolicyLimits.DURATION.toMillis();
    }
    return this == WEIGHT ? PolicyLimits.WEIGHT : PolicyLimits.COUNT;
  }

  /** Returns whether the text is a value of this option. */
  boolean accepts(String value) {
    if (this == RESERVATION) {
      return JsonValues.isName(value);
    }
    try {
      long number = Long.parseLong(value);
      return (number >= min() && number <= max()) || (number == -1 && isTimeout());
    } catch (NumberFormatException e) {
      return false;
    }
  }
}
