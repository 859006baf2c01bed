package io.sluice.internal.policy;

import static io.sluice.internal.policy.Policies.READ;
import static io.sluice.internal.policy.Policies.chain;
import static io.sluice.internal.policy.Policies.policy;
import static io.sluice.internal.policy.Policies.rules;
import static io.sluice.internal.policy.Policies.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.internal.policy.EffectiveOption.Level;
import io.sluice.internal.policy.read.InvalidPolicyException;
import org.junit.jupiter.api.Test;

class OverridesTest {
  private static final Overrides NONE = Overrides.NONE;

  private final Policy file =
      policy(
          """
          {'queues': {'u.${USER}': {'maxConcurrent': 2}}, 'rules': [{'queues': ['u.${USER}']}],
           'reservations': {'prod': {'targetConcurrency': 5}},
           'projects': {'ann': {'reservation': 'prod', 'interactiveQueueTimeout': '1s'}},
           'organization': {'interactiveQueueTimeout': '1m'}}
          """);

  OverridesTest() throws InvalidPolicyException {}

  @Test
  void nullClearsEvenWhatTheFileSets() throws Exception {
    Option timeout = Option.INTERACTIVE_QUEUE_TIMEOUT;
    Overrides changes = NONE.setProjectOption(file, "ann", timeout, "-1");
    assertThat(file.with(changes).options("ann").interactiveQueueTimeout()).isNegative();
    changes = changes.setProjectOption(file, "ann", timeout, null);
    assertThat(file.with(changes).effectiveOptions("ann"))
        .contains(new EffectiveOption(timeout, "60000", Level.ORGANIZATION));
    changes = changes.setOrganizationOption(timeout, null);
    assertThat(file.with(changes).route(user("ann"), READ).queueTimeout()).isNull();
    assertThat(file.with(changes).with(NONE).route(user("ann"), READ).queueTimeout()).hasSeconds(1);
  }

  @Test
  void reservationsComeChangeAndGo() throws Exception {
    Overrides changes =
        NONE.createReservation(file, "new", 3)
            .setProjectOption(file, "ann", Option.RESERVATION, "new");
    assertThat(chain(file.with(changes), user("ann"))).endsWith("new");
    changes = changes.alterReservation(file, "new", 0).alterReservation(file, "prod", 9);
    assertThat(file.with(changes).queue("reservation:new").maxConcurrent()).isZero();
    assertThat(file.with(changes).queue("reservation:prod").maxConcurrent()).isEqualTo(9);
    changes = changes.dropReservation(file, "new").createReservation(file, "new", 1);
    assertThat(chain(file.with(changes), user("ann"))).endsWith("on-demand.ann");

    Policy dropped = file.with(NONE.dropReservation(file, "prod"));
    assertThat(dropped.queue("reservation:prod")).isNull();
    assertThat(chain(dropped, user("ann"))).endsWith("on-demand.ann");
  }

  @Test
  void theFirstReservationPutsOtherProjectsOnDemand() throws Exception {
    Policy plain = Policy.defaultPolicy();
    Overrides changes = NONE.createReservation(plain, "r", 0);
    assertThat(chain(plain.with(changes), user("ann"))).containsExactly("default", "on-demand.ann");
    assertThat(chain(plain.with(changes.dropReservation(plain, "r")), user("ann")))
        .containsExactly("default");
  }

  @Test
  void queuesAreResizedAndPaused() throws Exception {
    Overrides changes = NONE.setMaxConcurrent(file, "u.${USER}", 7L).pause(file, "u.${USER}");
    assertThat(file.with(changes).route(user("ann"), READ).chain().get(0).spec())
        .extracting(QueueSpec::maxConcurrent, QueueSpec::paused)
        .containsExactly(7, true);
    assertThat(changes.resume(file, "u.${USER}").setMaxConcurrent(file, "u.${USER}", null))
        .isEqualTo(NONE);
  }

  @Test
  void overridesOutliveTheirTargets() throws Exception {
    Overrides changes =
        NONE.pause(file, "u.${USER}")
            .alterReservation(file, "prod", 1)
            .setProjectOption(file, "bob", Option.RESERVATION, "prod")
            .setMaxConcurrent(policy("{'queues': {'a': {'dynamic': true}}, 'rules': []}"), "a", 0L);
    Policy next = policy(rules("{'queues': ['a']}")).with(changes);
    assertThat(chain(next, user("bob"))).containsExactly("a");
    assertThat(next.queue("queue:a").maxConcurrent()).isEqualTo(1);
    assertThat(changes.resume(next, "u.${USER}").paused()).isEmpty();
  }

  @Test
  void aChangeThatDoesNotFitSaysWhy() {
    assertThatThrownBy(() -> NONE.pause(file, "u.ann")).hasMessageContaining("with any variable");
    assertThatThrownBy(() -> NONE.dropReservation(file, "prdo"))
        .hasMessageContaining("mean \"prod\"");
    assertThatThrownBy(() -> NONE.createReservation(file, "prod", 1))
        .hasMessageContaining("exists already");
    assertThatThrownBy(() -> NONE.createReservation(file, "", 1)).hasMessageContaining("no name");
    assertThatThrownBy(() -> NONE.alterReservation(file, "prod", 1L << 32))
        .hasMessageContaining("from 0 to");
    assertThatThrownBy(() -> NONE.setMaxConcurrent(file, "u.${USER}", 0L))
        .hasMessageContaining("from 1 to");
    assertThatThrownBy(() -> NONE.setOrganizationOption(Option.WEIGHT, "2"))
        .hasMessageContaining("ALTER PROJECT");
    assertThatThrownBy(() -> NONE.setOrganizationOption(Option.BATCH_QUEUE_TIMEOUT, "5m"))
        .hasMessageContaining("or -1");
    assertThatThrownBy(() -> NONE.setProjectOption(file, "p", Option.RESERVATION, "x"))
        .hasMessageContaining("no reservation \"x\"");
  }

  @Test
  void theyComeBackFromJsonUnchanged() throws Exception {
    String odd = "\"comment\\ é";
    Overrides changes =
        NONE.createReservation(file, odd, 3)
            .dropReservation(file, "prod")
            .pause(file, odd)
            .setProjectOption(file, "comment", Option.RESERVATION, odd)
            .setProjectOption(file, "ann", Option.WEIGHT, null)
            .setOrganizationOption(Option.BATCH_QUEUE_TIMEOUT, "31536000000");
    assertThat(Overrides.fromJson(changes.toJson())).isEqualTo(changes);
    assertThat(Overrides.fromJson(NONE.toJson())).isEqualTo(NONE);
    assertThatThrownBy(() -> Overrides.fromJson("{\"version\": 2, \"more\": 1}"))
        .hasMessageContaining("Upgrade Sluice");
    assertThatThrownBy(() -> Overrides.fromJson(changes.toJson().replace("31536000000", "x")))
        .isInstanceOf(InvalidPolicyException.class);
  }
}
