package io.sluice.internal.admin.metrics;

import io.sluice.internal.policy.QueueSpec;
import io.sluice.internal.queue.Summary;
import io.sluice.internal.runtime.Engine;
import io.sluice.internal.support.Log;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** Registers the JMX beans of each running engine: one for the engine, and one for each queue. */
final class BeanRegistry {
  private final MBeanServer server;
  private final ReentrantLock lock = new ReentrantLock();

  /** Each engine's names, and whether the bean under one is its own. Guarded by the lock. */
  private final Map<Engine, Map<String, Boolean>> registered = new HashMap<>();

  BeanRegistry(MBeanServer server) {
    this.server = server;
  }

  void update(Engine engine) {
    lock.lock();
    try {
      Map<String, Supplier<ReadOnlyBean>> wanted = engine.isRunning() ? beansOf(engine) : Map.of();
      Map<String, Boolean> before = registered.getOrDefault(engine, Map.of());
      Map<String, Boolean> after = new HashMap<>();
      before.forEach(
          (name, own) -> {
            if (wanted.containsKey(name)) {
              after.put(name, own);
            } else if (own) {
              unregister(name);
            }
          });
      wanted.forEach((name, bean) -> after.computeIfAbsent(name, n -> register(n, bean.get())));
      registered.put(engine, after);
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

  private boolean register(String name, ReadOnlyBean bean) {
    try {
      server.registerMBean(bean, new ObjectName(name));
      return true;
    } catch (JMException e) {
      Log.warn(
          "The bean "
              + name
              + " was not registered. If this JVM has a second copy of Sluice, give each its own"
              + " sluice.name. "
              + e);
      return false;
    }
  }

  private void unregister(String name) {
    try {
      server.unregisterMBean(new ObjectName(name));
    } catch (InstanceNotFoundException e) {
      // A container has cleaned up already.
    } catch (JMException e) {
      Log.error("The bean " + name + " could not be removed.", e);
    }
  }
}
