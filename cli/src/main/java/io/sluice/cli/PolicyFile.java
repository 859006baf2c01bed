package io.sluice.cli;

import io.sluice.internal.policy.Policy;
import io.sluice.internal.policy.PolicyReader;
import io.sluice.internal.policy.read.InvalidPolicyException;
import io.sluice.internal.policy.read.InvalidPolicyException.Fault;
import io.sluice.internal.policy.read.PolicySource;
import java.util.List;

/** A policy that the command line names, read as by a driver that has a store. */
record PolicyFile(String text, Policy policy) {
  static PolicyFile read(String argument) throws InvalidPolicyException {
    PolicySource source = PolicySource.of(argument);
    String text = source.read();
    String name = source.path().isPresent() ? argument : source.name();
    return new PolicyFile(text, PolicyReader.read(name, text, true));
  }

  /** Returns what a driver with no store would refuse in it. */
  List<Fault> faultsWithoutStore() {
    try {
      PolicyReader.read(policy.name(), text, false);
      return List.of();
    } catch (InvalidPolicyException e) {
      return e.faults();
    }
  }
}
