package io.sluice.internal.admin.command;

import io.sluice.internal.runtime.Caller;
import io.sluice.internal.runtime.Engine;
import io.sluice.internal.runtime.Operator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One execution of a command: who runs it, and with which parameters. */
record Invocation(Caller caller, Operator operator, Map<Integer, @Nullable Object> parameters) {
  Engine engine() {
    return caller.engine();
  }

  ChangeCommands changes() {
    return new ChangeCommands(this);
  }
}
