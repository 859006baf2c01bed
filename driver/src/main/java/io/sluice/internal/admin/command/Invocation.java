package io.sluice.internal.admin.command;

import io.sluice.internal.runtime.Caller;
import io.sluice.internal.runtime.Engine;
import io.sluice.internal.runtime.Operator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One run of a command: by whom, and with what parameters. */
record Invocation(Caller caller, Operator operator, Map<Integer, @Nullable Object> parameters) {
  Engine engine() {
    return caller.engine();
  }
}
