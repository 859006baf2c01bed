package io.sluice.internal.queue;

import io.sluice.internal.policy.Policy;
import io.sluice.internal.policy.QueueRef;
import io.sluice.internal.policy.QueueSpec;
import io.sluice.internal.support.CachedClock;
import io.sluice.internal.support.Evictor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Every template and live instance of one scheduler. It creates instances, and evicts them. */
final class InstanceRegistry {
  /** An instance takes about 600 bytes, so this many take a third of the heap. */
  private static final long MAX_INSTANCES = Runtime.getRuntime().maxMemory() / 2048;

  private final CachedClock clock;
  private final Alarms alarms;
  private final Evictor evictor = new Evictor();
  private final Map<String, QueueTemplate> templates = new LinkedHashMap<>();
  private SlotSource.Provider sources = instance -> SlotSource.LOCAL;

  /** Changes whenever a link that some chain remembers may have become wrong. */
  private long generation;

  private int size;
  private int poolSize;

  InstanceRegistry(CachedClock clock, Alarms alarms) {
    this.clock = clock;
    this.alarms = alarms;
  }

  CachedClock clock() {
    return clock;
  }

  Alarms alarms() {
    return alarms;
  }

  Evictor evictor() {
    return evictor;
  }

  SlotSource.Provider sources() {
    return sources;
  }

  void setSources(SlotSource.Provider sources) {
    this.sources = sources;
  }

  int poolSize() {
    return poolSize;
  }

  void setPoolSize(int connections) {
    if (poolSize != connections) {
      poolSize = connections;
      generation++;
    }
  }

  List<QueueTemplate> templates() {
    return List.copyOf(templates.values());
  }

  @Nullable QueueTemplate template(String id) {
    return templates.get(id);
  }

  /** Updates the templates. Each instance follows when it is next configured. */
  void configure(Policy policy) {
    generation++;
    templates.forEach((id, template) -> template.configure(policy.queue(id)));
    templates.values().removeIf(template -> template.isRemoved() && template.isEmpty());
    for (QueueSpec spec : policy.queues()) {
      templates.computeIfAbsent(spec.id(), id -> new QueueTemplate(spec));
    }
  }

  /** Returns the links of a chain that the present policy has routed, and creates instances. */
  Link[] resolve(Chain chain) {
    Link[] links = chain.rememberedLinks(generation);
    if (links == null) {
      links = new Link[chain.route().chain().size()];
      for (int i = 0; i < links.length; i++) {
        links[i] = instance(chain.route().chain().get(i), chain.instanceKey(i)).link(chain);
      }
      chain.rememberLinks(links, generation);
    }
    return links;
  }

  private QueueInstance instance(QueueRef queue, String key) {
    QueueTemplate template = Objects.requireNonNull(templates.get(queue.spec().id()));
    QueueInstance instance = template.find(key);
    if (instance == null) {
      instance = new QueueInstance(this, template, key, queue.displayName());
      template.add(instance);
      size++;
      evictor.consider(instance);
    }
    instance.configure();
    return instance;
  }

  /** Returns whether the chain's instances exist, or may be created. */
  boolean hasRoomFor(Chain chain) {
    // The first round only ages the unused instances, and the second evicts them.
    for (int round = 0; size >= MAX_INSTANCES && round < 2; round++) {
      clock.read();
      evictor.startRound().forEach(this::evictIfUnused);
    }
    for (int i = 0; size >= MAX_INSTANCES && i < chain.route().chain().size(); i++) {
      QueueSpec spec = chain.route().chain().get(i).spec();
      QueueTemplate template = Objects.requireNonNull(templates.get(spec.id()));
      if (spec.isTemplate() && template.find(chain.instanceKey(i)) == null) {
        return false;
      }
    }
    return true;
  }

  static Refusal tooManyInstances() {
    return new Refusal(
        Refusal.Reason.QUERY_QUEUE_FULL,
        MAX_INSTANCES
            + " queue instances are in use, one for each 2 KB of heap, and this statement needs"
            + " another. Use fewer partition keys, shorter rate periods or a larger heap.");
  }

  void evictIfUnused(Evictor.Evictable candidate) {
    if (evictor.visit(candidate)) {
      generation++;
    }
  }

  void remove(QueueInstance instance) {
    if (!instance.entry().isInSet()) {
      return;
    }
    QueueTemplate template = instance.template();
    template.remove(instance);
    size--;
    alarms.clear(instance);
    if (template.isRemoved() && template.isEmpty()) {
      templates.remove(template.spec().id(), template);
    }
  }
}
