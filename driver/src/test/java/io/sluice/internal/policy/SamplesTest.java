package io.sluice.internal.policy;

import static io.sluice.internal.policy.Policies.READ;
import static io.sluice.internal.policy.Policies.chain;
import static io.sluice.internal.policy.Policies.policy;
import static io.sluice.internal.policy.Policies.request;
import static io.sluice.internal.policy.Policies.sample;
import static io.sluice.internal.policy.Policies.sql;
import static io.sluice.internal.policy.Policies.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.sluice.Priority;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SamplesTest {
  @ParameterizedTest
  @MethodSource("io.sluice.internal.policy.Policies#samples")
  void loadsWithoutWarnings(Path file) throws Exception {
    assertThat(sample(file.getFileName().toString()).warnings()).isEmpty();
  }

  @Test
  void presto() throws Exception {
    Policy policy = sample("presto.json");
    assertThat(chain(policy, request("user", "bob", "source", "pipeline")))
        .containsExactly("admin");
    assertThat(chain(policy, request("source", "my-pipeline-7")))
        .containsExactly("user_pipeline.ann", "pipeline", "global");
    assertThat(chain(policy, user("bobby"))).containsExactly("user.bobby", "global");
    assertThat(policy.queues())
        .extracting(QueueSpec::name, QueueSpec::maxConcurrent, QueueSpec::maxQueued)
        .containsExactlyInAnyOrder(
            tuple("user.${USER}", 5, 20),
            tuple("user_pipeline.${USER}", 1, 10),
            tuple("pipeline", 10, 100),
            tuple("admin", 100, 100),
            tuple("global", 100, 1000));
  }

  @Test
  void multiTenant() throws Exception {
    Policy policy = sample("multi-tenant.json");
    Route route = policy.route(request("partition", "acme"), READ);
    assertThat(route.chain())
        .extracting(QueueRef::displayName, queue -> queue.spec().maxConcurrent())
        .containsExactly(tuple("tenant[acme]", 1), tuple("all", 5));
    assertThat(chain(policy, request())).containsExactly("all");
  }

  @Test
  void rateLimit() throws Exception {
    Policy policy = sample("rate-limit.json");
    Route free = policy.route(request("customer", "acme"), READ);
    assertThat(chain(free)).containsExactly("free[acme]", "all");
    assertThat(free.chain().get(0).spec().rate())
        .isEqualTo(new QueueSpec.Rate(60, Duration.ofMinutes(1)));
    assertThat(free.queueTimeout()).isNegative();
    assertThat(chain(policy, request("customer", "acme", "plan", "pro")))
        .containsExactly("paid[acme]", "all");
    assertThat(chain(policy, request())).containsExactly("all");
    assertThat(policy.tagNames()).containsExactlyInAnyOrder("customer", "plan");
  }

  @Test
  void reservations() throws Exception {
    Policy policy = sample("reservations.json");
    Route finance = policy.route(request("project", "finance"), READ);
    assertThat(chain(finance)).containsExactly("analytics");
    assertThat(finance.options().weight()).isEqualTo(2);
    assertThat(finance.queueTimeout()).hasMinutes(10);
    assertThat(policy.route(user("checkout"), READ).queueTimeout()).hasSeconds(2);
    assertThat(chain(policy, user("ann"))).containsExactly("on-demand.ann");
  }

  @Test
  void batchExports() throws Exception {
    Policy policy = sample("batch-exports.json");
    Route export = policy.route(request("source", "Nightly Export"), READ);
    assertThat(chain(export)).containsExactly("exports", "database");
    assertThat(export.request().priority()).isEqualTo(Priority.BATCH);
    assertThat(export.queueTimeout()).hasHours(8);
    assertThat(export.maxRunTime()).hasMinutes(30);
    assertThat(chain(policy, request("priority", "BATCH"))).containsExactly("exports", "database");
    assertThat(chain(policy, request())).containsExactly("database");
  }

  @Test
  void dynamicLimit() throws Exception {
    Policy policy = sample("dynamic-limit.json");
    assertThat(policy.route(request(), READ).chain())
        .extracting(QueueRef::spec)
        .extracting(QueueSpec::dynamic, QueueSpec::fair, QueueSpec::maxConcurrent)
        .containsExactly(tuple(true, true, 64));
    assertThat(chain(policy, user("monitor"))).isEmpty();
  }

  @Test
  void guardRails() throws Exception {
    Policy policy = sample("guard-rails.json");
    assertThat(policy.route(user("ann"), sql("drop table orders")).rejection())
        .contains("migrator");
    assertThat(chain(policy.route(user("migrator"), sql("drop table orders")))).isEmpty();
    assertThat(policy.route(user("ann"), sql("DELETE FROM orders")).rejection()).contains("WHERE");
    assertThat(policy.route(user("ann"), sql("DELETE FROM orders\nWHERE id = 1")).maxRunTime())
        .hasMinutes(1);
    assertThat(chain(policy.route(user("ann"), sql("SELECT count(*) FROM public.Events"))))
        .containsExactly("user.ann", "events", "all");
    assertThat(policy.route(user("ann"), READ).maxRunTime()).hasMinutes(2);
  }
}
