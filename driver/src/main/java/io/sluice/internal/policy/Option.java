package io.sluice.internal.policy;

import java.util.ArrayList;
import java.util.List;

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

  /** Returns the option that a {@code SLUICE ALTER} names, in any letter case. */
  public static Option ofSqlName(String name) throws InvalidChangeException {
    List<String> names = new ArrayList<>();
    for (Option option : values()) {
      if (option.sqlName.equalsIgnoreCase(name)) {
        return option;
      }
      names.add(option.sqlName);
    }
    String cure = Spelling.didYouMean(name, names, "Use " + String.join(", ", names) + ".");
    throw new InvalidChangeException("There is no option " + Spelling.quote(name) + ". " + cure);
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
      return Limits.DURATION.toMillis();
    }
    return this == WEIGHT ? Limits.WEIGHT : Limits.COUNT;
  }

  /** Returns whether the text is a value of this option. */
  boolean accepts(String value) {
    if (this == RESERVATION) {
      return Values.isName(value);
    }
    try {
      long number = Long.parseLong(value);
      return (number >= min() && number <= max()) || (number == -1 && isTimeout());
    } catch (NumberFormatException e) {
      return false;
    }
  }
}
