package io.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandLineIT {
  @TempDir Path directory;

  @Test
  void everyCommandHasHelpWithExamples() throws Exception {
    var cli = new Cli(directory);
    String help = cli.run("--help").succeeded();
    for (String command : List.of("demo", "check", "explain", "apply", "top", "dashboard")) {
      assertThat(help).contains("\n " + command + " ");
      assertThat(cli.run(command, "--help").succeeded()).contains("Examples:\n sluice " + command);
    }
    assertThat(cli.run("--version").succeeded()).matches("sluice \\d+\\.\\d+\\.\\d+\\S*\n");
  }

  @Test
  void misuseIsExplainedOnStandardError() throws Exception {
    var cli = new Cli(directory);
    Cli.Result typo = cli.run("chekc");
    assertThat(typo.out()).isEmpty();
    assertThat(typo.failed(2)).contains("Did you mean: sluice check", "Try 'sluice --help'");
    assertThat(cli.run("top").failed(2)).contains("either --pid, or --store");
    assertThat(cli.run().failed(2)).contains("Usage: sluice");
    assertThat(cli.run("demo", "--seconds", "0").failed(2)).contains("from 0.1 to 3600");
    assertThat(
            cli.run("demo", "jdbc:postgresql://ann:hunter2@127.0.0.1/x?password=hunter2").failed(2))
        .doesNotContain("hunter2");
    assertThat(cli.run("top", "--store-password", "hunter2").failed(2))
        .contains("Set SLUICE_STORE_PASSWORD")
        .doesNotContain("hunter2");
    assertThat(cli.run("top", "--store", "postgres:shop", "--name", "shop").failed(1))
        .contains("--store must have the form", "--store-user and SLUICE_STORE_PASSWORD");
  }

  @Test
  void theJarRegistersAllItsDrivers() throws Exception {
    try (var jar = new JarFile(Cli.JAR.toFile())) {
      byte[] drivers =
          jar.getInputStream(jar.getEntry("META-INF/services/java.sql.Driver")).readAllBytes();
      assertThat(new String(drivers, UTF_8).lines())
          .contains("io.sluice.SluiceDriver", "org.h2.Driver", "org.postgresql.Driver");
    }
  }

  @Test
  void theDemoMeasuresThreeRunsAndShowsTheQueues() throws Exception {
    String times = "( [\\d.]+ m?s){3} \\d+ \\d+\n";
    assertThat(new Cli(directory).run("demo", "--seconds", "1").succeeded())
        .containsPattern(
            "checkout alone" + times + " without Sluice" + times + " through Sluice" + times)
        .containsPattern("\n default [|.]{10} \\d+ \\d+ [1-9]");
  }
}
