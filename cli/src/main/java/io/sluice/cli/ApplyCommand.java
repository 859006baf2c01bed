package io.sluice.cli;

import io.sluice.cli.text.Printer;
import io.sluice.cli.text.Style;
import io.sluice.internal.admin.PolicyFacade;
import io.sluice.internal.policy.read.InvalidPolicyException;
import io.sluice.internal.store.StoreException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sluice apply}: puts a policy in a store, and prints how it differs from the last. */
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
    PolicyFacade file = PolicyFacade.load(argument);
    file.policy().warnings().forEach(warning -> CheckCommand.report("warning", warning));
    String name = file.policy().name();
    PolicyFacade.Previous old = store.open(dryRun ? PolicyFacade::stored : file::apply);
    if (old.text().equals(file.text())) {
      out.line("The store has this policy already, as version ", old.version(), ".");
    } else {
      String oldName = old.text().isEmpty() ? "no policy" : "version " + old.version();
      UnifiedDiff.between(store.name() + ", " + oldName, old.text(), name, file.text())
          .forEach(out::line);
      out.line();
      out.line(
          Style.BOLD.of(
              dryRun
                  ? "A dry run: the policy was not applied."
                  : "Applied as version " + (old.version() + 1) + "."));
    }
    if (old.hasOverrides()) {
      out.line(
          Style.WARNING.of(
              "Changes made by SLUICE statements lie over it, until SLUICE RESET ALL."));
    }
    return ExitCode.OK;
  }
}
