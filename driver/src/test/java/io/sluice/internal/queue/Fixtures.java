package io.sluice.internal.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.Priority;
import io.sluice.internal.policy.Policy;
import io.sluice.internal.policy.PolicyReader;
import io.sluice.internal.policy.match.Request;
import io.sluice.internal.policy.read.InvalidPolicyException;
import io.sluice.internal.sql.SqlFacts;
import io.sluice.internal.sql.lex.Dialect;
import io.sluice.internal.support.Nanos;
import java.util.Map;

/** Short ways to write policies and requests. */
public final class Fixtures {
  private Fixtures() {}

  /** JSON with single quotes. */
  public static Policy policy(String json) {
    try {
      return PolicyReader.read("test.json", json.replace('\'', '"'), false);
    } catch (InvalidPolicyException e) {
      throw new IllegalArgumentException(e);
    }
  }

  /** One queue, {@code q}, for everything. */
  public static String oneQueue(String options) {
    return "{'queues': {'q': {" + options + "}}, 'rules': [{'queues': ['q']}]}";
  }

  /** {@code user}, {@code user/partition}, and either with a {@code ~} before it for batch. */
  public static Request request(String who) {
    Priority priority = who.startsWith("~") ? Priority.BATCH : Priority.INTERACTIVE;
    String[] parts = who.replace("~", "").split("/", -1);
    return new Request(
        parts[0], false, "", "", priority, parts.length > 1 ? parts[1] : "", Map.of());
  }

  public static SqlFacts sql(String text) {
    return SqlFacts.of(text, Dialect.POSTGRESQL);
  }

  public static Chain chain(Policy policy, String who, SqlFacts sql) {
    Request request = request(who);
    return new Chain(policy, policy.route(request, sql));
  }

  /** No slot, place or waiter is left, and no instance but those of queues that have just one. */
  public static void assertNothingLeft(Scheduler scheduler) {
    for (QueueInstance instance : scheduler.instances()) {
      assertThat(instance.running()).as("slots of %s", instance.name()).isZero();
      assertThat(instance.waiting()).as("waiters of %s", instance.name()).isZero();
      assertThat(instance.places()).as("places of %s", instance.name()).isZero();
      assertThat(instance.spec().isTemplate() || instance.template().isRemoved())
          .as("%s is remembered", instance.name())
          .isFalse();
    }
    assertThat(scheduler.sweep()).as("the next alarm").isEqualTo(Nanos.FOREVER);
  }
}
