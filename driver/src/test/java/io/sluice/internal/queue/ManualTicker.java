package io.sluice.internal.queue;

import io.sluice.internal.support.Ticker;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** A clock that moves only when told to. It starts just short of overflow, as a real one may. */
public final class ManualTicker implements Ticker {
  private final AtomicLong now = new AtomicLong(Long.MAX_VALUE - Duration.ofSeconds(7).toNanos());
  private final Set<Thread> parked = ConcurrentHashMap.newKeySet();

  public void advance(Duration duration) {
    now.addAndGet(duration.toNanos());
    parked.forEach(LockSupport::unpark);
  }

  @Override
  public long nanos() {
    return now.get();
  }

  @Override
  public void parkUntil(Object blocker, long deadline) {
    parked.add(Thread.currentThread());
    if (deadline - now.get() > 0) {
      LockSupport.park(blocker);
    }
    parked.remove(Thread.currentThread());
  }
}
