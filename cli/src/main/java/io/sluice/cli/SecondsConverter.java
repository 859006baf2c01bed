package io.sluice.cli;

import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Converts an option's number of seconds, from 0.1 to 3600, to a duration. */
final class SecondsConverter implements ITypeConverter<Duration> {
  @Override
  public Duration convert(String text) {
    double seconds = text.matches("\\d+|\\d*\\.\\d+") ? Double.parseDouble(text) : 0;
    if (seconds < 0.1 || seconds > 3600) {
      throw new TypeConversionException("give a number of seconds from 0.1 to 3600");
    }
    return Duration.ofMillis(Math.round(seconds * 1000));
  }
}
