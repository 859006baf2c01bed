package io.sluice.internal.flow;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The flows of one set of queues, in a table of bounded size. A flow can sit in any of a few
 * neighbouring cells. When the table has grown to its limit and those are taken, the flow that has
 * been seen least often gives way, so a flood of new fingerprints displaces mostly its own kind.
 */
public final class FlowTable {
  public static final int MAX_FLOWS = 16_384;

  private static final int WAYS = 4;
  private static final int IN_USE = Integer.MAX_VALUE - 1;

  private @Nullable Flow[] cells = new Flow[16];
  private int evictions;

  /** Returns a number that stands for a request's part in a flow's identity. */
  public static long seed(String project, String partition, String source) {
    long hash = 0;
    for (String part : List.of(project, partition, source)) {
      for (int i = 0; i < part.length(); i++) {
        hash = mix(hash, part.charAt(i));
      }
      hash = mix(hash, -1);
    }
    return hash;
  }

  /** Returns the flow of a statement that arrives, and creates it if it is new. */
  public Flow get(long seed, long fingerprint) {
    long key = mix(seed, fingerprint);
    Flow flow = find(key);
    if (flow == null) {
      Flow unseen = find(seed);
      unseen = unseen != null ? unseen : add(new Flow(seed, null));
      unseen.countArrival();
      flow = add(new Flow(key, unseen));
    }
    flow.countArrival();
    return flow;
  }

  public int size() {
    return (int) Arrays.stream(cells).filter(Objects::nonNull).count();
  }

  private @Nullable Flow find(long key) {
    for (int way = 0; way < WAYS; way++) {
      Flow flow = cells[cell(key, way)];
      if (flow != null && flow.key() == key) {
        return flow;
      }
    }
    return null;
  }

  private Flow add(Flow flow) {
    int victim = -1;
    int victimWorth = Integer.MAX_VALUE;
    for (int way = 0; way < WAYS; way++) {
      int worth = worth(cells[cell(flow.key(), way)]);
      if (worth < victimWorth) {
        victim = cell(flow.key(), way);
        victimWorth = worth;
      }
    }
    if (victimWorth > 0 && cells.length < MAX_FLOWS) {
      Flow[] old = cells;
      cells = new Flow[2 * old.length];
      Arrays.stream(old).filter(Objects::nonNull).forEach(this::add);
      return add(flow);
    }
    // Now and then any flow gives way, or those that were busy long ago would stay for ever.
    if (victimWorth > 2 && (++evictions & 63) == 0) {
      int any = cell(flow.key(), (evictions >>> 6) % WAYS);
      victim = worth(cells[any]) < IN_USE ? any : victim;
    }
    cells[victim] = flow;
    return flow;
  }

  private static int worth(@Nullable Flow flow) {
    if (flow == null) {
      return 0;
    }
    return flow.running() + flow.waiting() > 0 ? IN_USE : Math.min(1000, 1 + flow.arrivals());
  }

  private int cell(long key, int way) {
    return ((int) key + way) & (cells.length - 1);
  }

  private static long mix(long hash, long value) {
    long mixed = (hash + value + 1) * 0x9E3779B97F4A7C15L;
    return mixed ^ (mixed >>> 32);
  }
}
