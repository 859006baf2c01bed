package io.sluice.cli;

import io.sluice.cli.text.Printer;
import io.sluice.cli.text.Style;
import io.sluice.internal.admin.PolicyFacade;
import io.sluice.internal.policy.read.InvalidPolicyException;
import io.sluice.internal.policy.read.InvalidPolicyException.Fault;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sluice check}: prints the faults of policy files, or a summary of each valid one. */
@Command(
    name = "check",
    description = {
      "Lists every fault of a policy, or says what it does.",
      "Exits with 1 if any file has a fault."
    },
    footer = {"  sluice check queues.json", "  sluice check --strict --quiet policies/*.json"})
final class CheckCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE", arity = "1..*", description = "The policies.")
  private List<String> files = List.of();

  @Option(names = "--strict", description = "Exit with 1 on a warning too.")
  private boolean strict;

  @Option(
      names = {"-q", "--quiet"},
      description = "Print only faults and warnings.")
  private boolean quiet;

  private final Printer out = Printer.out();

  @Override
  public Integer call() {
    boolean passed = true;
    for (String file : files) {
      passed &= check(file);
    }
    return passed ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private boolean check(String argument) {
    PolicyFacade file;
    try {
      file = PolicyFacade.load(argument);
    } catch (InvalidPolicyException e) {
      e.faults().forEach(fault -> report("error", fault));
      return false;
    }
    if (!quiet) {
      out.line(Style.BOLD.of(file.policy().name()), Style.GOOD.of(" is a valid policy."));
      if (file.needsStore()) {
        out.line("It asks for shared limits, so it loads only where sluice.store is set.");
      }
      new PolicySummary(file.policy(), out).print();
      out.line();
    }
    List<Fault> warnings = file.policy().warnings();
    warnings.forEach(warning -> report("warning", warning));
    return !strict || warnings.isEmpty();
  }

  /** Prints a fault in a compiler's format, which editors and CI turn into links. */
  static void report(String severity, Fault fault) {
    Printer err = Printer.err();
    String place = fault.file() + (fault.line() > 0 ? ":" + fault.line() : "");
    err.line(place, ": ", severity, ": ", fault.problem(), ".");
    err.line("    ", fault.cure());
  }
}
