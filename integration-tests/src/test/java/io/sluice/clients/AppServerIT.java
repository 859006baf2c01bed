package io.sluice.clients;

import io.sluice.SluiceDriver;
import io.sluice.clients.AppServer.Scenario;
import io.sluice.testing.PostgresServer;
import io.sluice.testing.Programs;
import io.sluice.testing.Servers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Applications that come and go in one JVM, each scenario in an {@link AppServer} of its own. */
class AppServerIT {
  @ParameterizedTest
  @EnumSource
  void applicationsWorkAndLeaveNothingBehind(Scenario scenario, @TempDir Path folder)
      throws Exception {
    String tests = Artifacts.classPath(AppServer.class);
    List<String> command =
        new ArrayList<>(
            List.of(
                Programs.java(),
                // The JDK's own caches hold softly, which would last until memory is short.
                "-XX:SoftRefLRUPolicyMSPerMB=0",
                "-Djar.app=" + tests,
                "-Djar.sluice=" + Artifacts.classPath(SluiceDriver.class),
                "-Djar.h2=" + Artifacts.classPath(org.h2.Driver.class),
                "-Djar.postgresql=" + Artifacts.classPath(org.postgresql.Driver.class),
                "-cp",
                tests,
                AppServer.class.getName(),
                scenario.name()));
    if (scenario == Scenario.UNDEPLOYED_WITH_A_STORE) {
      PostgresServer server = Servers.postgres();
      command.addAll(List.of("sluice.store", server.url(server.createDatabase("store"))));
      command.addAll(List.of("sluice.storeUser", PostgresServer.USER));
      command.addAll(List.of("sluice.storePassword", PostgresServer.PASSWORD));
    }

    Programs.run(folder, command);
  }
}
