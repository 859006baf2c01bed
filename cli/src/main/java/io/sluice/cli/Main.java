package io.sluice.cli;

import io.sluice.cli.text.Printer;
import io.sluice.internal.store.StoreException;
import java.util.Objects;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code sluice} command. It exits with 1 if the job fails, and with 2 if it is misused. */
@Command(
    name = "sluice",
    description = "Tries out a Sluice policy, and shows the queues at work.",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    sortOptions = false,
    sortSynopsis = false,
    usageHelpWidth = 100,
    versionProvider = Main.Version.class,
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      DemoCommand.class,
      CheckCommand.class,
      ExplainCommand.class,
      ApplyCommand.class,
      TopCommand.class,
      DashboardCommand.class,
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  sluice demo",
      "  sluice check queues.json",
      "  sluice explain queues.json --user ann --source etl-pipeline",
      "  sluice top --pid 4242",
      "  sluice dashboard --help"
    })
public final class Main {
  /** Parsers and drivers repeat a URL that they can't use, and it may hold a password. */
  private static final Pattern PASSWORD =
      Pattern.compile("(?i)(?<=password=)[^&;\\s]+|(?<=://)[^/\\s]+(?=@)");

  private static final Pattern PASSWORD_OPTION = Pattern.compile("(?i)^-[\\w.-]*password");

  private Main() {}

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Main())
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setParameterExceptionHandler(
                (mistake, arguments) -> usageError(mistake.getCommandLine(), mistake))
            .setExecutionExceptionHandler(
                (failure, command, parsed) ->
                    failure instanceof UsageException
                        ? usageError(command, failure)
                        : failed(failure))
            .execute(args));
  }

  private static int usageError(CommandLine command, Exception mistake) {
    if (command.getParent() == null && command.getParseResult().originalArgs().isEmpty()) {
      command.usage(command.getErr(), Ansi.OFF);
      return ExitCode.USAGE;
    }
    if (mistake instanceof UnmatchedArgumentException unknown
        && unknown.getUnmatched().stream().anyMatch(PASSWORD_OPTION.asPredicate())) {
      // The parser's own message would repeat the password.
      failed(
          new UsageException(
              "no option takes a password, as ps shows those. Set SLUICE_STORE_PASSWORD."));
    } else {
      failed(mistake);
      if (mistake instanceof UnmatchedArgumentException unmatched) {
        unmatched.printSuggestions(command.getErr());
      }
    }
    Printer.err().line("Try '", command.getCommandSpec().qualifiedName(), " --help'.");
    return ExitCode.USAGE;
  }

  private static int failed(Exception failure) {
    String message = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    if (failure instanceof StoreException) {
      message = StoreOptions.withOptionNames(message);
    }
    ("sluice: " + PASSWORD.matcher(message).replaceAll("***")).lines().forEach(Printer.err()::line);
    return ExitCode.SOFTWARE;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"sluice " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
