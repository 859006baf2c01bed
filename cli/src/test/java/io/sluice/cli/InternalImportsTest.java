package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the command line off the driver's machinery, so that the driver can change freely. */
class InternalImportsTest {
  private static final List<String> ALLOWED =
      List.of(
          // The two facades, and what they throw.
          "admin.AdminFacade",
          "admin.PolicyFacade",
          "policy.read.InvalidPolicyException",
          "store.StoreException",
          // The immutable values that the commands put into words.
          "policy.Explanation",
          "policy.Policy",
          "policy.ProjectOptions",
          "policy.QueueRef",
          "policy.QueueSpec",
          "policy.match.Request",
          "policy.Route",
          "policy.match.Rule",
          "sql.lex.Dialect",
          // Durations and control characters are written as in the driver's messages.
          "policy.read.Durations",
          "support.Spelling");

  private static final Pattern INTERNAL_TYPE =
      Pattern.compile("\\bio\\.sluice\\.internal\\.([a-z.]+(?:[A-Z]\\w*|\\*))");

  @Test
  void theCommandLineUsesOnlyTheListedInternalTypes() throws IOException {
    Set<String> used = new TreeSet<>();
    try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        INTERNAL_TYPE
            .matcher(Files.readString(file))
            .results()
            .forEach(use -> used.add(use.group(1)));
      }
    }
    assertThat(used).containsExactlyInAnyOrderElementsOf(ALLOWED);
  }
}
