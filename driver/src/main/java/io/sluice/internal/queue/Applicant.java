package io.sluice.internal.queue;

import java.util.List;

/**
 * What a statement's connection and thread already hold, which decides whether it can safely wait.
 *
 * @param pinned whether its connection may hold database locks that others wait for
 * @param threadSlots the instances in which its thread holds a slot through another connection.
 *     Those slots stay taken for as long as the statement waits
 * @param mayOverdraw false if the thread has as many overdrafts as it is allowed
 * @param pooled whether it holds a pool's connection, which is lost to others while it waits
 */
public record Applicant(
    boolean pinned, List<QueueInstance> threadSlots, boolean mayOverdraw, boolean pooled) {
  /** A statement whose connection and thread hold nothing. */
  public static final Applicant ORDINARY = new Applicant(false, List.of(), false, false);

  public static final Applicant PINNED = new Applicant(true, List.of(), true, false);
}
