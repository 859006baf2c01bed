package io.sluice.benchmarks.harm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.sluice.internal.session.Session;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Checks the simulator against arithmetic, and that a harmful limit is reported as such. */
class SimulatedRunnerTest {
  private static final Fingerprint QUERY = new Fingerprint("query", false);
  private static final Step.Cpu COMPUTE = new Step.Cpu(QUERY, Length.of(10));
  private static final Step SLEEP = new Step.Sleep(QUERY, Length.of(100));
  private static final Step LOCK = new Step.Lock(QUERY, 0, 1);

  @Test
  void coresBoundTheWorkAndCrowdingCostsALittle() throws Exception {
    assertThat(bareWorkSeconds(group(1, COMPUTE))).isCloseTo(10, within(0.01));
    assertThat(bareWorkSeconds(group(2, COMPUTE))).isCloseTo(20, within(0.01));
    assertThat(bareWorkSeconds(group(32, COMPUTE))).isCloseTo(20 / 1.2, within(0.1));
  }

  @Test
  void sleepsOverlapUnlessTheyHoldOneLock() throws Exception {
    assertThat(bareWorkSeconds(group(50, SLEEP))).isCloseTo(500, within(0.01));
    assertThat(bareWorkSeconds(group(50, new Step.Begin(), LOCK, SLEEP, new Step.Commit())))
        .isCloseTo(10, within(0.1));
  }

  @Test
  void aLowLimitLosesThroughput() throws Exception {
    Comparison comparison = withLimit(5, 1000, group(50, SLEEP));
    assertThat(comparison.share()).isCloseTo(10, within(0.1));
    assertThat(comparison.losesThroughput()).isTrue();
  }

  @Test
  void aShortQueueFailsStatements() throws Exception {
    assertThat(withLimit(5, 5, group(50, SLEEP)).failed()).isPositive();
  }

  @Test
  void holdersThatWaitForAWaiterHangAndStarve() throws Exception {
    Group group =
        group(4, new Step.Begin(), COMPUTE, new Step.OnAnotherThread(COMPUTE), new Step.Commit());
    Comparison comparison = withLimit(4, 1000, group);
    assertThat(comparison.hung()).isEqualTo(4);
    assertThat(comparison.starvedGroups()).isEqualTo(1);
  }

  @Test
  void generatedWorkloadsAreSoundAndRepeatExactly() throws Exception {
    var runner = new SimulatedRunner("nothing", clock -> new AdmitEverything());
    for (long seed = 1; seed <= Patterns.ALL.size(); seed++) {
      Comparison comparison =
          Comparison.of(runner, WorkloadGenerator.generate(seed, Scale.SIMULATED), 1);
      assertThat(comparison.with()).isEqualTo(comparison.without());
    }
  }

  private static Group group(int clients, Step... script) {
    return new Group("group", clients, false, 0, 10, new Pacing.ClosedLoop(), List.of(script));
  }

  private static double bareWorkSeconds(Group group) throws Exception {
    return withLimit(1000, 0, group).without().total().workMillis() / 1000;
  }

  private static Comparison withLimit(int slots, int places, Group group) throws Exception {
    var runner = new SimulatedRunner("a fixed limit", clock -> new FixedLimit(slots, places));
    return Comparison.of(runner, new Workload(1, 2, 10, List.of(group)), 1);
  }

  /** First come, first served, with a slot kept to the end of the transaction. */
  private static final class FixedLimit implements AdmissionControl {
    private final int slots;
    private final int places;
    private final Set<Session> holders = new HashSet<>();
    private final Queue<Runnable> waiters = new ArrayDeque<>();

    FixedLimit(int slots, int places) {
      this.slots = slots;
      this.places = places;
    }

    @Override
    public Session connect() {
      return new Session() {
        @Override
        public void request(Sql sql, Runnable admitted, Consumer<String> refused) {
          if (holders.contains(this) || holders.size() < slots) {
            holders.add(this);
            admitted.run();
          } else if (waiters.size() < places) {
            waiters.add(() -> request(sql, admitted, refused));
          } else {
            refused.accept("The queue is full");
          }
        }

        @Override
        public void commitStarted() {}

        @Override
        public void callEnded() {}

        @Override
        public void released() {
          if (holders.remove(this) && !waiters.isEmpty()) {
            waiters.remove().run();
          }
        }
      };
    }

    @Override
    public void tick() {}

    @Override
    public String describe() {
      return "";
    }
  }
}
