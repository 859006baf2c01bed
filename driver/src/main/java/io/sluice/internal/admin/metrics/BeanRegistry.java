package io.sluice.internal.admin.metrics;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.sluice.internal.policy.QueueSpec;
import io.sluice.internal.queue.stats.Summary;
import io.sluice.internal.runtime.Engine;
import io.sluice.internal.runtime.SluiceRuntime;
import io.sluice.internal.support.Log;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the JMX beans in step with the engines. Each running engine has a bean of its own and one
 * for each of its queues.
 *
 * <p>After a redeploy, an older copy of Sluice may still have the names. The newer copy takes them
 * over. A copy that has lost a name gets it back when it is free again.
 */
public final class BeanRegistry {
  private static final long RETRY = TimeUnit.SECONDS.toNanos(1);

  private final SluiceRuntime runtime;
  private final ReentrantLock lock = new ReentrantLock();

  @GuardedBy("lock")
  private final Map<Engine, Map<String, ReadOnlyBean>> beans = new HashMap<>();

  private final AtomicReference<@Nullable Thread> reclaimer = new AtomicReference<>();

  private BeanRegistry(SluiceRuntime runtime) {
    this.runtime = runtime;
  }

  /**
   * Gives the runtime's engines beans. Starting the platform's bean server takes longer than all of
   * Sluice's own start, so another thread does that while the first connection is being opened.
   */
  public static void install(SluiceRuntime runtime) {
    runtime.threads().start("jmx", ManagementFactory::getPlatformMBeanServer);
    runtime.addObserver(new BeanRegistry(runtime)::update);
  }

  private void update(Engine engine) {
    lock.lock();
    try {
      Map<String, Supplier<ReadOnlyBean>> wanted = engine.isRunning() ? beansOf(engine) : Map.of();
      Map<String, ReadOnlyBean> own = beans.computeIfAbsent(engine, key -> new HashMap<>());
      for (String name : List.copyOf(own.keySet())) {
        ReadOnlyBean unwanted = wanted.containsKey(name) ? null : own.remove(name);
        if (unwanted != null && unwanted.isRegistered()) {
          unwanted.onLost(() -> {});
          unregister(name);
        }
      }
      wanted.forEach((name, bean) -> own.computeIfAbsent(name, key -> takeOver(name, bean.get())));
      if (own.isEmpty()) {
        beans.remove(engine);
        LockSupport.unpark(reclaimer.get());
      }
    } finally {
      lock.unlock();
    }
  }

  private static Map<String, Supplier<ReadOnlyBean>> beansOf(Engine engine) {
    String set = ",name=" + ObjectName.quote(engine.name());
    Map<String, Supplier<ReadOnlyBean>> beans = new HashMap<>();
    beans.put("io.sluice:type=Sluice" + set, () -> new EngineBean(engine));
    for (QueueSpec queue : engine.policy().queues()) {
      String keys =
          ",kind=" + QueueMetricReader.kind(queue) + ",queue=" + ObjectName.quote(queue.name());
      beans.put(
          "io.sluice:type=Queue" + set + keys,
          () -> queueBean(new QueueMetricReader(engine, queue)));
    }
    return beans;
  }

  private static ReadOnlyBean queueBean(QueueMetricReader reader) {
    ReadOnlyBean bean = new ReadOnlyBean("All instances of one queue, in this process");
    for (Metric<Summary> metric : Metric.OF_QUEUE) {
      bean.attribute(metric, () -> reader.read(metric));
    }
    return bean;
  }

  private ReadOnlyBean takeOver(String name, ReadOnlyBean bean) {
    bean.onLost(this::startReclaiming);
    if (!register(name, bean)) {
      Log.warn(
          "The bean "
              + name
              + " replaces one of another copy of Sluice. If both stay in use, give each its own sluice.name.");
      unregister(name);
      register(name, bean);
    }
    return bean;
  }

  private void startReclaiming() {
    if (reclaimer.compareAndSet(null, Thread.currentThread())) {
      runtime.threads().start("jmx", this::reclaim);
    }
  }

  private void reclaim() {
    reclaimer.set(Thread.currentThread());
    for (boolean lost = true; lost && !Thread.interrupted(); ) {
      LockSupport.parkNanos(RETRY);
      lock.lock();
      try {
        lost = false;
        for (Map<String, ReadOnlyBean> own : beans.values()) {
          for (Map.Entry<String, ReadOnlyBean> bean : own.entrySet()) {
            lost |= !bean.getValue().isRegistered() && !register(bean.getKey(), bean.getValue());
          }
        }
      } finally {
        lock.unlock();
      }
    }
    reclaimer.set(null);
  }

  /** Returns false if the name is taken. */
  private static boolean register(String name, ReadOnlyBean bean) {
    try {
      ManagementFactory.getPlatformMBeanServer().registerMBean(bean, new ObjectName(name));
    } catch (InstanceAlreadyExistsException e) {
      return false;
    } catch (JMException e) {
      Log.error("The bean " + name + " could not be registered.", e);
    }
    return true;
  }

  private static void unregister(String name) {
    try {
      ManagementFactory.getPlatformMBeanServer().unregisterMBean(new ObjectName(name));
    } catch (JMException e) {
      Log.debug("The bean " + name + " was already gone.", e);
    }
  }
}
