package io.sluice.internal.queue;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One project's use of an instance, or one partition's use within that project. Shares form a tree
 * under the instance's root. Interactive work in a first-come queue needs no such accounts, and
 * uses the root itself.
 */
final class Share extends Forgettable {
  final @Nullable Share parent;
  final String key;
  private @Nullable Directory<Share> children;

  int weight = 1;
  int running;

  /** When it last got a slot, on the instance's own count; 0 if never. */
  long served;

  int batchRunning;
  int batchPlaces;

  /** Its weight as the {@link BatchLimit} counted it, in case a reload changes it meanwhile. */
  int batchWeight;

  @Nullable Line interactive;
  @Nullable Line batch;

  Share(@Nullable Share parent, String key) {
    this.parent = parent;
    this.key = key;
  }

  Share child(String childKey, Unused unused) {
    if (children == null) {
      children = new Directory<>();
    }
    Share child = children.get(childKey);
    if (child == null) {
      child = new Share(this, childKey);
      children.put(childKey, child);
      unused.consider(child);
    }
    return child;
  }

  Collection<Share> children() {
    return children == null ? List.of() : children.values();
  }

  @Nullable Line line(boolean ofBatch) {
    return ofBatch ? batch : interactive;
  }

  int waiting(boolean ofBatch) {
    Line line = line(ofBatch);
    return line == null ? 0 : line.size;
  }

  @Override
  boolean forget(long now) {
    if (parent != null && parent.children != null) {
      parent.children.remove(key, this);
    }
    return true;
  }
}
