package io.sluice.internal.admin.command;

import static io.sluice.internal.admin.command.CommandException.Kind.INVALID_VALUE;
import static io.sluice.internal.admin.command.CommandException.Kind.MISSING_PARAMETER;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A name, number or NULL in a command, or the {@code ?} parameter that stands for one.
 *
 * @param what how error messages describe the argument
 * @param parameter the parameter's number from 1, or 0 for a literal
 */
record Argument(String what, @Nullable String written, int parameter) {
  @Nullable String textOrNull(Invocation invocation) throws CommandException {
    if (parameter == 0) {
      return written;
    }
    if (!invocation.parameters().containsKey(parameter)) {
      throw new CommandException(
          MISSING_PARAMETER,
          "Parameter " + parameter + " has no value. Set it on a prepared statement.");
    }
    Object value = invocation.parameters().get(parameter);
    if (value instanceof Double number && Double.isFinite(number)) {
      // Some scripting languages pass every number as a double.
      return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }
    return value == null ? null : value.toString();
  }

  String text(Invocation invocation) throws CommandException {
    String text = textOrNull(invocation);
    if (text == null) {
      throw new CommandException(INVALID_VALUE, "NULL can't be " + what + ".");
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
      throw new CommandException(INVALID_VALUE, "Give a whole number as " + what + ".");
    }
  }
}
