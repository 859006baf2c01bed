package io.sluice.internal.limit;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.internal.flow.Flow;
import io.sluice.internal.flow.FlowTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DynamicLimitTest {
  private static final long TICK = 100_000_000;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void staysBetweenItsFloorAndItsCeilingWhateverItIsFed(boolean selective) {
    Random random = new Random(1);
    FlowTable flows = new FlowTable();
    DynamicLimit limit = new DynamicLimit(0);
    limit.configure(50, selective);
    List<Flow> held = new ArrayList<>();
    Set<Integer> seen = new HashSet<>();
    for (long now = TICK; now < 5000 * TICK; now += TICK) {
      for (int i = random.nextInt(40); i > 0; i--) {
        Flow flow = flows.get(0, random.nextInt(3)).group();
        if (limit.allows(flow, held.size()) && limit.taken(flow, true, held.size() + 1, now)) {
          held.add(flow);
        }
      }
      for (int i = random.nextInt(30); i > 0 && !held.isEmpty(); i--) {
        long nanos = random.nextInt(20) == 0 ? random.nextInt(3) - 1 : random.nextLong(4 * TICK);
        limit.freed(
            held.remove(0), new Limit.Sample(nanos, 0, nanos, random.nextDouble(-1, 2)), now);
      }
      limit.tick(now, new Limit.Load(held.size(), random.nextInt(3), 1, false));
      assertThat(limit.slots()).isBetween(2, 50);
      seen.add(limit.slots());
    }
    assertThat(seen).as("it has moved").hasSizeGreaterThan(3);
  }
}
