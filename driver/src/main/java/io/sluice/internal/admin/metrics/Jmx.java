package io.sluice.internal.admin.metrics;

import io.sluice.internal.runtime.Engine;
import io.sluice.internal.runtime.Observers;
import io.sluice.internal.runtime.Sweeper;
import io.sluice.internal.support.Log;
import java.lang.management.ManagementFactory;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.management.MBeanServerFactory;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the {@link BeanRegistry} in step with the engines, without making a connection wait for
 * JMX.
 *
 * <p>Starting the platform's bean server takes longer than all of Sluice's own start, so where it
 * has not started, another thread does that. Yet whoever looks just after connecting should find
 * the beans. They can only get the server from {@link ManagementFactory}, which synchronizes on its
 * class; so that thread holds the same monitor from before the connection returns until the beans
 * are there.
 */
public final class Jmx implements Consumer<Engine> {
  /** In case the connecting thread is the one that holds the monitor. */
  private static final long PATIENCE_MILLIS = 1000;

  private volatile @Nullable BeanRegistry beans;

  private Jmx() {}

  /** Does nothing on a trimmed runtime that has no JMX. */
  public static void install() {
    if (ModuleLayer.boot().findModule("java.management").isPresent()) {
      Observers.add(new Jmx());
    }
  }

  @Override
  public void accept(Engine engine) {
    BeanRegistry started = beans;
    if (started != null) {
      started.update(engine);
      return;
    }
    Start start = new Start(engine);
    Sweeper.daemon("sluice-jmx", start).start();
    try {
      boolean unused = start.mayReturn.await(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private final class Start implements Runnable {
    private final CountDownLatch mayReturn = new CountDownLatch(1);
    private final Engine engine;

    Start(Engine engine) {
      this.engine = engine;
    }

    @Override
    @SuppressWarnings("LockOnNonEnclosingClassLiteral") // The class comment says why.
    public void run() {
      try {
        synchronized (ManagementFactory.class) {
          if (MBeanServerFactory.findMBeanServer(null).isEmpty()) {
            mayReturn.countDown();
          }
          BeanRegistry started = beans;
          if (started == null) {
            started = new BeanRegistry(ManagementFactory.getPlatformMBeanServer());
          }
          started.update(engine);
          beans = started;
        }
      } catch (RuntimeException | LinkageError e) {
        Observers.remove(Jmx.this);
        Log.error("JMX could not be started, so Sluice has no beans.", e);
      } finally {
        mayReturn.countDown();
      }
    }
  }
}
