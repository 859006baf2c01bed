package io.sluice.internal.admin;

import static io.sluice.internal.admin.Site.outcome;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.sluice.SluiceMetrics;
import io.sluice.internal.runtime.SluiceRuntime;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import javax.management.MBeanException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import org.junit.jupiter.api.Test;

class MetricsTest {
  private static final String TENANTS =
      Site.ONE_SLOT.replace("\"maxQueued\": 5", "\"partitioned\": true");

  private final MBeanServer server = ManagementFactory.getPlatformMBeanServer();

  private static String of(String tenant) {
    return "/* sluice.partition='" + tenant + "' */ SELECT * FROM t";
  }

  private static ObjectName name(Site site, String keys) throws Exception {
    return new ObjectName("io.sluice:name=" + ObjectName.quote(site.name) + "," + keys);
  }

  @Test
  void beansAreThereFromTheFirstConnectionUntilTheEngineStops() throws Exception {
    try (Site site = new Site(TENANTS)) {
      site.connect("ann");
      assertThat(server.queryNames(name(site, "*"), null)).hasSize(2);
      site.admin("SLUICE CREATE RESERVATION q");
      assertThat(server.isRegistered(name(site, "type=Queue,kind=reservation,queue=\"q\"")))
          .isTrue();
      site.admin("SLUICE RESET ALL");

      Connection holder = site.hold("ann", of("a"));
      site.hold("ann", of("b"));
      var waiter = site.enqueue("bob", of("a"));
      ObjectName queue = name(site, "type=Queue,kind=queue,queue=\"q\"");
      assertThat(
              server
                  .getAttributes(
                      queue, new String[] {"Running", "Waiting", "Instances", "Admitted"})
                  .asList())
          .extracting("value")
          .containsExactly(2L, 1L, 2L, 2L);
      assertThat(server.queryNames(name(site, "*"), null)).hasSize(2);
      holder.close();
      outcome(waiter);
      assertThat((Double) server.getAttribute(queue, "WaitP99Ms")).isPositive();
      for (var attribute : server.getMBeanInfo(queue).getAttributes()) {
        assertThat(server.getAttribute(queue, attribute.getName()).getClass().getName())
            .isEqualTo(attribute.getType());
      }

      site.disconnect();
      SluiceRuntime.get().stopUnused();
      assertThat(server.queryNames(name(site, "*"), null)).isEmpty();
      site.connect("ann");
      assertThat(server.getAttribute(queue, "Admitted")).isEqualTo(3L);
    }
  }

  @Test
  void theEnginesBeanRunsStatementsAndGivesTheSameRows() throws Exception {
    try (Site site = new Site(TENANTS)) {
      site.hold("ann");
      execute(site, "SLUICE PAUSE QUEUE q");
      Map<String, Object> viaJmx = execute(site, "SLUICE SHOW QUEUES").get(0);
      Map<String, Object> row = site.admin("SLUICE SHOW QUEUES").get(0);
      assertThat(row).containsEntry("paused", true);
      assertThat(viaJmx.keySet()).containsExactlyElementsOf(row.keySet());
      row.forEach((column, value) -> assertThat(viaJmx.get(column)).isEqualTo(value));

      assertThatThrownBy(() -> execute(site, "SELECT 1"))
          .isInstanceOf(MBeanException.class)
          .cause()
          .isInstanceOf(IllegalArgumentException.class)
          .hasNoCause()
          .hasMessageContaining("expected SLUICE");
    }
  }

  private List<Map<String, Object>> execute(Site site, String sql) throws Exception {
    String[] signature = {String.class.getName()};
    return AdminFacade.readJmxTable(
        (CompositeData)
            server.invoke(name(site, "type=Sluice"), "execute", new Object[] {sql}, signature));
  }

  @Test
  void metersAreByTemplateAndFollowThePolicy() throws Exception {
    SimpleMeterRegistry registry = new SimpleMeterRegistry();
    try (SluiceMetrics metrics = new SluiceMetrics();
        Site site = new Site(TENANTS)) {
      metrics.bindTo(registry);
      site.hold("ann");
      int meters = registry.getMeters().size();
      for (int i = 0; i < 50; i++) {
        site.as("bob", of("tenant" + i));
      }
      assertThatThrownBy(() -> site.as("bob", "DROP TABLE t"))
          .hasMessageStartingWith("QUERY_REJECTED");
      site.admin("SLUICE CREATE RESERVATION r OPTIONS (target_job_concurrency = 7)");
      assertThat(
              registry
                  .get("sluice.queue.max.concurrent")
                  .tags("name", site.name, "queue", "r")
                  .gauge()
                  .value())
          .isEqualTo(7);
      site.admin("SLUICE RESET ALL");
      System.gc();

      assertThat(registry.getMeters()).hasSize(meters);
      assertThat(
              registry
                  .get("sluice.queue.admitted")
                  .tags("name", site.name)
                  .functionCounter()
                  .count())
          .isEqualTo(51);
      assertThat(registry.get("sluice.queue.running").tags("name", site.name).gauge().value())
          .isEqualTo(1);
      assertThat(registry.get("sluice.rejected").tags("name", site.name).functionCounter().count())
          .isEqualTo(1);
      assertThat(
              registry
                  .get("sluice.queue.wait.p99")
                  .tags("name", site.name)
                  .timeGauge()
                  .value(TimeUnit.SECONDS))
          .isZero();
    }
    assertThat(registry.getMeters()).isEmpty();
  }
}
