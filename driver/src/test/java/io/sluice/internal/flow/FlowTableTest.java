package io.sluice.internal.flow;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class FlowTableTest {
  private static final long SEED = FlowTable.seed("app", "", "");

  @Test
  void aMillionFingerprintsFitTheTableAndDisplaceNoRegularFlow() {
    FlowTable table = new FlowTable();
    Flow regular = table.get(SEED, -1);
    Flow running = table.get(SEED, -2);
    running.started(0);
    for (int i = 0; i < 1_000_000; i++) {
      if (i % 10 == 0) {
        assertThat(table.get(SEED, -1)).isSameAs(regular);
      }
      table.get(SEED, i);
    }
    assertThat(table.size()).isBetween(FlowTable.MAX_FLOWS / 2, FlowTable.MAX_FLOWS);
    assertThat(table.get(SEED, -2)).isSameAs(running);
  }

  @Test
  void statementsThatAreSeenOnceShareAGroup() {
    FlowTable table = new FlowTable();
    Flow first = table.get(SEED, 1);
    assertThat(table.get(SEED, 2).group()).isSameAs(first.group()).isNotSameAs(first);
    assertThat(table.get(SEED, 1).group()).isSameAs(first);
  }

  @Test
  void theProjectPartitionAndSourceTellFlowsApart() {
    assertThat(
            List.of(
                FlowTable.seed("a", "", ""),
                FlowTable.seed("", "a", ""),
                FlowTable.seed("", "", "a")))
        .doesNotHaveDuplicates();
  }
}
