package io.sluice.internal.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.policy.Route;
import io.sluice.internal.queue.stats.Counter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SchedulerPropertyTest {
  private static final List<String> NAMES = List.of("a.${USER}", "b", "c", "d");

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 90));
  }

  /** Chains of queues, on a clock that stands still. */
  @ParameterizedTest
  @MethodSource("seeds")
  void everyStepHasThePlainModelsOutcome(int seed) {
    Random random = new Random(seed);
    PlainModel model = new PlainModel(PlainModel.Keeper.PROCESS);
    int batchPercent = seed % 3 * 35;
    try (Rig rig = new Rig(policy(random, false))) {
      for (int step = 0; step < 400; step++) {
        if (rig.admissions.isEmpty() || random.nextInt(100) < 55) {
          boolean batch = random.nextInt(100) < batchPercent;
          String who = (batch ? "~" : "") + who(random);
          Route route = rig.chain(who).route();
          List<PlainModel.Queue> chain =
              route.chain().stream()
                  .map(
                      queue ->
                          new PlainModel.Queue(
                              queue.displayName(),
                              queue.spec().maxConcurrent(),
                              queue.spec().maxQueued(),
                              queue.spec().fair()))
                  .toList();
          var client =
              new PlainModel.Client(
                  0,
                  route.request().project(),
                  route.request().partition(),
                  route.options().weight(),
                  batch);
          assertThat(rig.submit("s" + step, who))
              .as("step %d", step)
              .isEqualTo(model.submit("s" + step, client, chain));
          assertThat(model.takeStarted()).isSubsetOf("s" + step);
        } else {
          String id = any(rig, random);
          model.end(id);
          assertThat(rig.end(id)).as("step %d", step).isEqualTo(model.takeStarted());
        }
      }
    }
  }

  /** The scenario that the store's order is tested with too. */
  @ParameterizedTest
  @MethodSource("seeds")
  void inOneQueueEveryStepStartsWhatThePlainModelStarts(int seed) throws Exception {
    OrderScenario scenario = new OrderScenario(seed);
    try (Rig rig = new Rig(scenario.policy())) {
      scenario.run(new OneProcess(rig), new PlainModel(PlainModel.Keeper.PROCESS), 1, 150, 0);
    }
  }

  private static final class OneProcess implements OrderScenario.Subject {
    private static final Duration TICK = Duration.ofNanos(Scheduler.TICK);

    private final Rig rig;
    private final List<String> started = new ArrayList<>();

    OneProcess(Rig rig) {
      this.rig = rig;
    }

    @Override
    public void submit(String id, PlainModel.Client client) {
      String who = (client.batch() ? "~" : "") + client.project() + "/" + client.partition();
      if (rig.submit(id, who).equals("running")) {
        started.add(id);
      }
      started.addAll(rig.events());
    }

    @Override
    public void end(String id) {
      started.addAll(rig.end(id));
    }

    @Override
    public List<String> pass(long millis) {
      for (long passed = 0; passed < millis; passed += TICK.toMillis()) {
        started.addAll(rig.pass(TICK));
      }
      List<String> taken = List.copyOf(started);
      started.clear();
      return taken;
    }
  }

  /** With all that the plain model lacks: rates, overdrafts and reloads. */
  @ParameterizedTest
  @MethodSource("seeds")
  void noLimitIsPassedAndNobodyWaitsInVain(int seed) {
    Random random = new Random(seed);
    Set<String> started = new HashSet<>();
    try (Rig rig = new Rig(policy(random, true))) {
      for (int step = 0; step < 600; step++) {
        Map<QueueInstance, Long> before = new HashMap<>();
        rig.scheduler.instances().forEach(q -> before.put(q, q.running() - overdrafts(q)));
        for (String id : act(rig, random, "s" + step)) {
          assertThat(started.add(id)).as("%s starts once", id).isTrue();
        }
        for (QueueInstance queue : rig.scheduler.instances()) {
          if (queue.running() > queue.limit()) {
            assertThat(queue.running() - overdrafts(queue))
                .as("%s grows past its limit by overdraft only", queue.name())
                .isLessThanOrEqualTo(Math.max(before.getOrDefault(queue, 0L), queue.limit()));
          }
          checkAccounts(rig, queue);
        }
      }
      for (int round = 0; round < 600 && !rig.admissions.isEmpty(); round++) {
        rig.pass(Duration.ofSeconds(2));
        for (String id : List.copyOf(rig.admissions.keySet())) {
          if (rig.admissions.get(id).isHeld()) {
            rig.end(id);
          }
        }
      }
      assertThat(rig.admissions).as("waiters that never started").isEmpty();
    }
  }

  private static List<String> act(Rig rig, Random random, String id) {
    int action = rig.admissions.isEmpty() ? 0 : random.nextInt(100);
    if (action < 48) {
      rig.submit(id, (random.nextInt(3) == 0 ? "~" : "") + who(random));
    } else if (action < 84) {
      return rig.end(any(rig, random));
    } else if (action < 93) {
      return rig.pass(Duration.ofMillis(random.nextInt(1500)));
    } else if (action < 95) {
      String who = who(random);
      rig.scheduler.admit(rig.admission(id, who), rig.chain(who), 0, Applicant.PINNED);
    } else if (action < 98) {
      Admission admission = rig.admissions.get(any(rig, random));
      if (admission.isHeld()) {
        rig.scheduler.extend(admission, rig.chain(who(random)));
      } else {
        rig.scheduler.overdrawIfStalled(admission, 0);
      }
    } else {
      return rig.apply(Fixtures.policy(policy(random, true)));
    }
    return rig.events();
  }

  private static void checkAccounts(Rig rig, QueueInstance queue) {
    List<Admission> waiters = new ArrayList<>();
    int holders = 0;
    boolean batchRuns = false;
    for (Admission admission : rig.admissions.values()) {
      if (admission.holds(queue)) {
        holders++;
        batchRuns |= admission.isBatch();
      } else if (admission.isWaiting() && admission.waitingAt() == queue) {
        waiters.add(admission);
      }
    }
    assertThat(queue.running()).isEqualTo(holders);
    assertThat(rig.scheduler.waiters())
        .filteredOn(waiter -> waiter.isInRoomOf(queue))
        .containsExactlyInAnyOrderElementsOf(waiters)
        .hasSize(queue.waiting());
    // A fair queue may keep its last slot for quick flows.
    int reserved = queue.spec().fair() && queue.limit() > 1 ? 1 : 0;
    if (queue.running() < queue.limit() - reserved && !queue.isOverRate()) {
      for (Admission waiter : waiters) {
        assertThat(waiter.isBatch() && batchRuns)
            .as("a waiter beside a free slot of %s is held by the batch limit", queue.name())
            .isTrue();
      }
    }
  }

  private static long overdrafts(QueueInstance queue) {
    return queue.totals().get(Counter.OVERDRAFTS);
  }

  private static String any(Rig rig, Random random) {
    return List.copyOf(rig.admissions.keySet()).get(random.nextInt(rig.admissions.size()));
  }

  private static String who(Random random) {
    return "u" + random.nextInt(4) + "/" + random.nextInt(3);
  }

  private static String policy(Random random, boolean everything) {
    List<String> names = new ArrayList<>(NAMES);
    if (everything) {
      Collections.shuffle(names, random);
      names.subList(2 + random.nextInt(3), names.size()).clear();
    }
    StringJoiner queues = new StringJoiner(", ");
    for (String name : names) {
      String rate =
          everything && random.nextInt(4) == 0 ? ", 'rate': {'limit': 3, 'period': '1s'}" : "";
      queues.add(
          "'%s': {'maxConcurrent': %d, 'maxQueued': %d, 'order': '%s', 'partitioned': %b%s}"
              .formatted(
                  name,
                  1 + random.nextInt(5),
                  random.nextInt(20),
                  random.nextBoolean() ? "fair" : "fifo",
                  random.nextInt(4) == 0,
                  rate));
    }
    StringJoiner rules = new StringJoiner(", ");
    for (int user = 0; user < 4; user++) {
      StringJoiner chain = new StringJoiner(", ");
      names.stream().filter(name -> random.nextInt(3) > 0).forEach(q -> chain.add("'" + q + "'"));
      rules.add("{'user': 'u%d', 'queues': [%s]}".formatted(user, chain));
    }
    return "{'queues': {%s}, 'rules': [%s], 'projects': {'u0': {'weight': %d}}}"
        .formatted(queues, rules, 1 + random.nextInt(3));
  }
}
