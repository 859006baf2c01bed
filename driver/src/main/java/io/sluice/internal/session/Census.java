package io.sluice.internal.session;

import io.sluice.internal.queue.Admission;
import io.sluice.internal.queue.QueueInstance;
import io.sluice.internal.queue.Scheduler;
import io.sluice.internal.session.CallState.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lists the calls that hold an admission or wait for one. Expects the scheduler's lock. */
final class Census {
  private Census() {}

  static List<CallState> describe(Scheduler scheduler, List<Session> watched) {
    long now = scheduler.readClock();
    List<CallState> states = new ArrayList<>();
    for (Session session : watched) {
      for (Call call : session.calls()) {
        boolean running = call.isInDriver() || (!call.isOver() && call.hasFetched());
        states.add(
            new CallState(
                call.id,
                running ? Phase.RUNNING : Phase.IDLE,
                Objects.requireNonNull(call.chain),
                call.sql,
                "",
                0,
                call.trouble == null ? 0 : call.trouble.waited,
                now - call.startedAt));
      }
    }
    for (QueueInstance instance : scheduler.liveInstances()) {
      int position = 0;
      for (Admission admission : instance.waiters()) {
        Call call = waiter(admission);
        states.add(
            new CallState(
                call.id,
                Phase.WAITING,
                Objects.requireNonNull(admission.chain()),
                call.sql,
                instance.name(),
                ++position,
                now - call.trouble().arrivedAt,
                0));
      }
    }
    return states;
  }

  static @Nullable Call find(Scheduler scheduler, List<Session> watched, long id) {
    for (Session session : watched) {
      for (Call call : session.calls()) {
        if (call.id == id) {
          return call;
        }
      }
    }
    for (QueueInstance instance : scheduler.liveInstances()) {
      for (Admission admission : instance.waiters()) {
        if (waiter(admission).id == id) {
          return waiter(admission);
        }
      }
    }
    return null;
  }

  private static Call waiter(Admission admission) {
    return Objects.requireNonNull(((Gate) admission.owner()).waiter);
  }
}
