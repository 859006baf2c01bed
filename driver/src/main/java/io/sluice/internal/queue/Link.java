package io.sluice.internal.queue;

/**
 * One step of a chain: an instance, and the accounts in it that a request's slot is booked to.
 *
 * @param project the project's share, or the root where projects are not told apart
 * @param share the partition's share within it, or else the same as {@code project}
 */
record Link(QueueInstance instance, Share project, Share share, boolean batch) {
  /** Whether it is interactive work of a project that runs nothing here. */
  boolean isNewcomer() {
    return !batch && project.parent != null && project.running == 0;
  }
}
