package io.sluice.internal.limit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** The rules that hold whatever is measured. How well it steers is tested in the simulations. */
class DynamicLimitTest {
  private static final long TICK = 100_000_000;

  private long now = Long.MAX_VALUE - 5 * TICK; // Nanosecond clocks may wrap around.
  private DynamicLimit limit = new DynamicLimit(0, now);

  @Test
  void startsAtItsCeilingOrAt32() {
    assertThat(limit.limit()).isEqualTo(32);
    assertThat(new DynamicLimit(500, now).limit()).isEqualTo(500);
    assertThat(new DynamicLimit(1, now).limit()).isEqualTo(1);
  }

  @Test
  void movesWithTheCeilingThatItStandsAt() {
    limit = new DynamicLimit(5, now);

    limit.ceiling(50);
    assertThat(limit.limit()).isEqualTo(50);
    limit.ceiling(1);
    assertThat(limit.limit()).isEqualTo(1);
    limit.ceiling(0);
    assertThat(limit.limit()).isEqualTo(32);
  }

  @Test
  void staysPutWhileItIsNotReached() {
    for (int i = 0; i < 600; i++) {
      for (int statement = 0; statement < 100; statement++) {
        limit.sample(1, 20_000_000, 20);
      }
      limit.tick(now += TICK, 20, 0, 100, false);

      assertThat(limit.limit()).isEqualTo(32);
    }
  }

  @Test
  void creepsUpWhileStatementsWaitAndNoneEnds() {
    stall(9, 32, 3);
    assertThat(limit.limit()).isEqualTo(32);

    stall(2, 32, 3);
    assertThat(limit.limit()).isEqualTo(35);
  }

  @Test
  void doesNotCreepForWaitersThatSomethingElseHoldsBack() {
    stall(100, 5, 3);

    assertThat(limit.limit()).isEqualTo(32);
  }

  @Test
  void idleTimeIsNoStall() {
    now += 600 * TICK;
    stall(1, 32, 3);

    assertThat(limit.limit()).isEqualTo(32);
  }

  @Test
  void staysBetweenItsFloorAndItsCeilingWhateverItIsFed() {
    var random = new SplittableRandom(7);
    int ceiling = 0;
    for (int i = 0; i < 50_000; i++) {
      if (random.nextInt(500) == 0) {
        ceiling = random.nextInt(40);
        limit.ceiling(ceiling);
      }
      int running = random.nextInt(Math.min(limit.limit(), 1000) + 3);
      int samples = random.nextInt(30);
      for (int sample = 0; sample < samples; sample++) {
        limit.sample(random.nextInt(3), random.nextLong(1L << random.nextInt(28)), running);
      }
      now += random.nextInt(100) == 0 ? 50 * TICK : random.nextInt(3) * TICK;
      limit.tick(now, running, random.nextInt(3), samples, running >= limit.limit());

      assertThat(limit.limit()).isBetween(ceiling == 1 ? 1 : 2, ceiling == 0 ? 10_000 : ceiling);
    }
  }

  private void stall(int ticks, int running, int waiting) {
    for (int i = 0; i < ticks; i++) {
      limit.tick(now += TICK, running, waiting, 0, running >= limit.limit());
    }
  }
}
