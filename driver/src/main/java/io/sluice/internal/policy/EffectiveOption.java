package io.sluice.internal.policy;

import org.jspecify.annotations.Nullable;

/**
 * An option's value for one project, and where it was set.
 *
 * @param value null for the reservation of a project that has none
 */
public record EffectiveOption(Option option, @Nullable String value, Level level) {
  /** Where a value was set. */
  public enum Level {
    DEFAULT,
    ORGANIZATION,
    PROJECT
  }
}
