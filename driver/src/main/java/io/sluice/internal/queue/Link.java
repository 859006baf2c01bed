package io.sluice.internal.queue;

import io.sluice.internal.queue.order.Share;

/** One step of a chain: an instance, and the share in it that a statement's slot is counted in. */
public record Link(QueueInstance instance, Share share, boolean batch) {}
