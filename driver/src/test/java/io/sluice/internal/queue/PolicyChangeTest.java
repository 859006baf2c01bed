package io.sluice.internal.queue;

import static io.sluice.internal.queue.Fixtures.oneQueue;
import static io.sluice.internal.queue.Fixtures.policy;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.policy.InvalidChangeException;
import io.sluice.internal.policy.Overrides;
import io.sluice.internal.policy.Policy;
import io.sluice.internal.queue.stats.Counter;
import org.junit.jupiter.api.Test;

class PolicyChangeTest {
  private static final String RESERVED =
      """
      {'reservations': {'r': {'targetConcurrency': 1}, 's': {'targetConcurrency': 1}},
       'projects': {'a': {'reservation': 'r'}}}""";

  @Test
  void aRaisedLimitAdmitsAtOnceAndALoweredOneDrains() {
    try (Rig rig = new Rig(oneQueue("'maxConcurrent': 1"))) {
      rig.run("a by u -> running; b c d by u -> queued");
      assertThat(rig.apply(policy(oneQueue("'maxConcurrent': 3")))).containsExactly("b", "c");
      assertThat(rig.apply(policy(oneQueue("'maxConcurrent': 1")))).isEmpty();
      rig.run("end a -> ; end b -> ; end c -> d");
    }
  }

  @Test
  void aPausedQueueStartsNothing() throws InvalidChangeException {
    try (Rig rig = new Rig(oneQueue("'maxConcurrent': 2"))) {
      Policy running = rig.scheduler.policy();
      rig.apply(running.with(Overrides.NONE.pause(running, "q")));
      rig.run("a by u -> queued; pass PT1H ->");
      assertThat(rig.apply(running)).containsExactly("a");
    }
  }

  @Test
  void theWaitersOfADeletedReservationAreCancelled() {
    try (Rig rig = new Rig(RESERVED)) {
      rig.run("a1 by a -> running; a2 a3 by a -> queued");
      assertThat(rig.apply(policy("{'reservations': {'s': {}}}")))
          .containsExactly("a2:QUERY_CANCELLED", "a3:QUERY_CANCELLED");
      assertThat(rig.queue("r").running()).isEqualTo(1);
      assertThat(rig.queue("r").total(Counter.CANCELLED)).isEqualTo(2);
    }
  }

  @Test
  void theWaitersOfAMovedProjectStay() {
    try (Rig rig = new Rig(RESERVED)) {
      rig.run("a1 by a -> running; a2 by a -> queued");
      assertThat(rig.apply(policy(RESERVED.replace("'reservation': 'r'", "'reservation': 's'"))))
          .isEmpty();
      rig.run("a3 by a -> running; end a3 -> ; end a1 -> a2");
    }
  }

  @Test
  void theWaitersOfAProjectThatLostItsReservationGoOnDemand() {
    try (Rig rig = new Rig(RESERVED)) {
      rig.run("a1 by a -> running; a2 a3 by a -> queued");
      assertThat(rig.apply(policy(RESERVED.replace("'reservation': 'r'", ""))))
          .containsExactly("a2", "a3");
      assertThat(rig.queue("on-demand.a").running()).isEqualTo(2);
    }
  }

  @Test
  void theWaitersOfALostQueueAreRoutedAgainAndKeepTheirArrival() {
    try (Rig rig =
        new Rig(
            """
            {'queues': {'old': {'maxConcurrent': 1}, 'q': {'maxConcurrent': 1}},
             'rules': [{'user': 'o|free|bad', 'queues': ['old']}, {'queues': ['q']}]}""")) {
      rig.run("o1 by o -> running; q1 by q -> running; q2 by q -> queued; o2 by o -> queued");
      rig.run("q3 by q -> queued; f by free -> queued; b by bad -> queued");
      Policy next =
          policy(
              """
              {'queues': {'q': {'maxConcurrent': 1}},
               'rules': [{'user': 'free', 'queues': []}, {'user': 'bad', 'deny': 'No'},
                         {'queues': ['q']}]}""");
      assertThat(rig.apply(next)).containsExactly("f", "b:QUERY_REJECTED");
      rig.run("end o1 -> ; end q1 -> q2; end q2 -> o2; end o2 -> q3");
    }
  }

  @Test
  void reversingAChainCannotDeadlockOldWaitersWithNew() {
    String policy =
        """
        {'queues': {'x': {'maxConcurrent': 1}, 'y': {'maxConcurrent': 1}},
         'rules': [{'user': 'y', 'queues': ['y']}, {'user': 'x', 'queues': ['x']},
                   {'queues': ['x', 'y']}]}""";
    try (Rig rig = new Rig(policy)) {
      rig.run("x by x -> running; y by y -> running; old by u -> queued");
      rig.apply(policy(policy.replace("'x', 'y'", "'y', 'x'")));
      rig.run("new by u -> queued; end y -> ; end x -> old; end old -> new");
    }
  }

  @Test
  void thePartitionsOfAQueueThatBecomesPlainAreForgotten() {
    try (Rig rig = new Rig(oneQueue("'maxConcurrent': 1, 'partitioned': true"))) {
      rig.run("x by u/x -> running");
      rig.apply(policy(oneQueue("'maxConcurrent': 1")));
      rig.run("y by u/y -> running; end x -> ; pass PT1S -> ; pass PT1S ->");
      assertThat(rig.scheduler.instances()).map(QueueInstance::name).containsExactly("q");
    }
  }

  @Test
  void changingTheOrderLosesNoWaiter() {
    try (Rig rig = new Rig(oneQueue("'maxConcurrent': 1"))) {
      rig.run("a1 by a -> running; a2 by a -> queued");
      rig.apply(policy(oneQueue("'maxConcurrent': 1, 'order': 'fair'")));
      rig.run("b1 b2 by b -> queued; c1 by c -> queued; end a1 -> a2; end a2 -> b1; end b1 -> c1");
    }
  }

  @Test
  void aDryRunLetsEveryWaiterGo() {
    try (Rig rig = new Rig(oneQueue("'maxConcurrent': 1"))) {
      rig.run("a by u -> running; b c by u -> queued");
      String dry =
          oneQueue("'maxConcurrent': 1").replace("]}]", "]}], 'organization': {'enforce': false}");
      assertThat(rig.apply(policy(dry))).containsExactly("b", "c");
      assertThat(rig.queue("q").total(Counter.OVERDRAFTS)).isZero();
    }
  }

  @Test
  void aQueueThatIsRemovedAndPutBackStillCountsWhatRunsInIt() {
    try (Rig rig = new Rig(oneQueue("'maxConcurrent': 1, 'partitioned': true"))) {
      Policy original = rig.scheduler.policy();
      rig.run("x by u/x -> running; y by u/y -> running");
      rig.apply(policy("{'rules': [{'queues': []}]}"));
      rig.run("end y -> ; pass PT1S -> ; pass PT1S ->");
      rig.apply(original);
      rig.run("second by u/x -> queued");
    }
  }
}
