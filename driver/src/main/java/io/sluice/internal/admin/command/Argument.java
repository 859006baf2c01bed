package io.sluice.internal.admin.command;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A name, number or NULL in a command, or the parameter that stands for one.
 *
 * @param what what messages call it
 * @param parameter its number from 1, or 0 if it is written out
 */
record Argument(String what, @Nullable String written, int parameter) {
  @Nullable String textOrNull(Invocation invocation) throws CommandException {
    if (parameter == 0) {
      return written;
    }
    if (!invocation.parameters().containsKey(parameter)) {
      throw new CommandException(
          CommandException.Kind.MISSING_PARAMETER,
          "Parameter " + parameter + " has no value. Set it on a prepared statement.");
    }
    Object value = invocation.parameters().get(parameter);
    if (value instanceof Double number && Double.isFinite(number)) {
      // Scripting languages have no other numbers.
      return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }
    return value == null ? null : value.toString();
  }

  String text(Invocation invocation) throws CommandException {
    String text = textOrNull(invocation);
    if (text == null) {
      throw new CommandException(
          CommandException.Kind.INVALID_VALUE, "NULL can't be " + what + ".");
    }
    return text;
  }

  @Nullable Long numberOrNull(Invocation invocation) throws CommandException {
    return textOrNull(invocation) == null ? null : number(invocation);
  }

  long number(Invocation invocation) throws CommandException {
    try {
      return Long.parseLong(text(invocation));
    } catch (NumberFormatException e) {
      throw new CommandException(
          CommandException.Kind.INVALID_VALUE, "Give a whole number as " + what + ".");
    }
  }
}
