package io.sluice.internal.queue.order;

import io.sluice.internal.flow.Usage;
import io.sluice.internal.support.Evictor;
import io.sluice.internal.support.ShrinkingMap;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One project's use of an instance, or one partition's use within that project. Shares form a tree
 * under the instance's root share. Interactive work in a first-come queue needs no such accounts,
 * and uses the root itself.
 */
public final class Share extends Evictor.Evictable {
  private final @Nullable Share parent;
  private final String name;
  private @Nullable ShrinkingMap<Share> children;
  private final Usage usage = new Usage();
  private int weight = 1;
  private int running;

  /** The number of the instance's grant that it got last, or 0 if it has had none. */
  private long lastGrant;

  private int batchRunning;
  private int batchPlaces;

  /** Its weight when its batch work arrived, which a reload must not change until that leaves. */
  private int batchWeight;

  private @Nullable Line interactiveLine;
  private @Nullable Line batchLine;

  Share(@Nullable Share parent, String name) {
    this.parent = parent;
    this.name = name;
  }

  public String name() {
    return name;
  }

  public int weight() {
    return weight;
  }

  public int running() {
    return running;
  }

  public int batchRunning() {
    return batchRunning;
  }

  public int waiting(boolean batch) {
    Line line = line(batch);
    return line == null ? 0 : line.size();
  }

  /** Returns the project that a partition belongs to. Any other share returns itself. */
  public Share project() {
    return parent == null || parent.parent == null ? this : parent;
  }

  public Collection<Share> children() {
    return children == null ? List.of() : children.values();
  }

  @Nullable Share parent() {
    return parent;
  }

  Share child(String childName, int childWeight, Evictor evictor) {
    if (children == null) {
      children = new ShrinkingMap<>();
    }
    Share child = children.get(childName);
    if (child == null) {
      child = new Share(this, childName);
      children.put(childName, child);
      evictor.consider(child);
    }
    child.weight = childWeight;
    return child;
  }

  void reservePlace() {
    for (Share share = this; share.parent != null; share = share.parent) {
      share.retain();
    }
  }

  void leavePlace(Evictor evictor) {
    for (Share share = this; share.parent != null; share = share.parent) {
      evictor.release(share);
    }
  }

  void takeSlot(long grant) {
    for (Share share = this; share.parent != null; share = share.parent) {
      share.running++;
      share.lastGrant = grant;
    }
  }

  void freeSlot(double nanos, long now) {
    for (Share share = this; share.parent != null; share = share.parent) {
      share.running--;
      share.usage.add(nanos / share.weight, now);
    }
  }

  Usage usage() {
    return usage;
  }

  long lastGrant() {
    return lastGrant;
  }

  /** Adds or removes a batch place, and returns by how much that changes {@link #batchWeight}. */
  int addBatchPlaces(int change) {
    int before = batchWeight;
    batchPlaces += change;
    if (batchPlaces == 0 || before == 0) {
      batchWeight = batchPlaces == 0 ? 0 : weight;
    }
    return batchWeight - before;
  }

  /** Returns its weight among the projects with batch work, or 0 if it has none. */
  int batchWeight() {
    return batchWeight;
  }

  void addBatchRunning(int change) {
    batchRunning += change;
  }

  @Nullable Line line(boolean batch) {
    return batch ? batchLine : interactiveLine;
  }

  void setLine(boolean batch, @Nullable Line line) {
    if (batch) {
      batchLine = line;
    } else {
      interactiveLine = line;
    }
  }

  @Override
  protected void evict() {
    if (parent != null && parent.children != null) {
      parent.children.remove(name, this);
    }
  }
}
