package io.sluice.cli;

import io.sluice.cli.text.Ink;
import io.sluice.cli.text.Printer;
import io.sluice.internal.policy.Overrides;
import io.sluice.internal.policy.read.InvalidPolicyException;
import io.sluice.internal.runtime.PolicyStore;
import io.sluice.internal.store.StoreException;
import io.sluice.internal.store.StoredPolicy;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "apply",
    description = "Puts a policy in a store, for all its processes at once, and shows the change.",
    footer = {
      "  sluice apply queues.json --store jdbc:postgresql://db/sluice --name shop --dry-run",
      "  sluice apply queues.json --store jdbc:postgresql://db/sluice --name shop"
    })
final class ApplyCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE", description = "The policy.")
  private String argument = "";

  @Mixin private StoreOptions store = new StoreOptions();

  @Option(names = "--dry-run", description = "Only show what would change.")
  private boolean dryRun;

  private final Printer out = Printer.out();

  @Override
  public Integer call() throws InvalidPolicyException, StoreException {
    PolicyFile file = PolicyFile.read(argument);
    file.policy().warnings().forEach(warning -> CheckCommand.report("warning", warning));
    String name = file.policy().name();
    StoredPolicy old = dryRun ? stored() : replace(file);
    if (old.text().equals(file.text())) {
      out.line("The store has this policy already, as version ", old.version(), ".");
    } else {
      String oldName = old.text().isEmpty() ? "no policy" : "version " + old.version();
      Difference.between(store.name + ", " + oldName, old.text(), name, file.text())
          .forEach(out::line);
      out.line();
      out.line(
          Ink.BOLD.of(
              dryRun
                  ? "A dry run: the policy was not applied."
                  : "Applied as version " + (old.version() + 1) + "."));
    }
    if (!Overrides.fromJson(old.overrides()).equals(Overrides.NONE)) {
      out.line(
          Ink.WARNING.of("Changes made by SLUICE statements lie over it, until SLUICE RESET ALL."));
    }
    return ExitCode.OK;
  }

  private StoredPolicy stored() throws StoreException {
    try (PolicyStore policies = store.open(PolicyStore::find).orElse(null)) {
      return policies == null ? PolicyStore.EMPTY : policies.read();
    }
  }

  /** Returns what it did replace, even if somebody else applies at the same moment. */
  private StoredPolicy replace(PolicyFile file) throws InvalidPolicyException, StoreException {
    try (PolicyStore policies = store.open(PolicyStore::open)) {
      return policies.replace(file.policy().name(), file.text());
    }
  }
}
