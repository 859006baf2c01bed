package io.sluice.internal.queue;

import io.sluice.internal.policy.Policy;
import io.sluice.internal.policy.QueueRef;
import io.sluice.internal.policy.QueueSpec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Every template and live instance of one scheduler: finds them, makes them and forgets them. */
final class Instances {
  /** An instance takes about 600 bytes, so this keeps them to a third of the heap. */
  static final long MAX = Runtime.getRuntime().maxMemory() / 2048;

  final Unused unused = new Unused();
  private final Scheduler scheduler;
  private final Map<String, Template> templates = new LinkedHashMap<>();
  private final Set<QueueInstance> dynamic = new HashSet<>();

  /** Moves on whenever a link that some chain remembers may have become wrong. */
  private long epoch;

  private int count;

  Instances(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  Link[] resolve(Chain chain) {
    Link[] links = chain.links;
    if (links == null || chain.epoch != epoch) {
      links = lookUp(chain);
      chain.links = links;
      chain.epoch = epoch;
    }
    return links;
  }

  /** Whether the chain's instances exist, or may be made. */
  boolean hasRoomFor(Chain chain) {
    if (count < MAX) {
      return true;
    }
    // The first pass only ages them.
    forgetUnused(scheduler.readClock());
    forgetUnused(scheduler.now());
    for (int i = 0; count >= MAX && i < chain.instanceKeys.length; i++) {
      QueueSpec spec = chain.route().chain().get(i).spec();
      if (spec.isTemplate() && template(spec).instances.get(chain.instanceKeys[i]) == null) {
        return false;
      }
    }
    return true;
  }

  private Link[] lookUp(Chain chain) {
    Link[] links = new Link[chain.instanceKeys.length];
    for (int i = 0; i < links.length; i++) {
      QueueRef queue = chain.route().chain().get(i);
      Template template = template(queue.spec());
      QueueInstance instance = template.instances.get(chain.instanceKeys[i]);
      if (instance == null) {
        instance =
            new QueueInstance(scheduler, template, chain.instanceKeys[i], queue.displayName());
        template.instances.put(chain.instanceKeys[i], instance);
        count++;
        track(instance);
      }
      links[i] = instance.link(chain, unused);
    }
    return links;
  }

  private Template template(QueueSpec spec) {
    Template template = templates.get(spec.id());
    if (template == null) {
      template = new Template(spec);
      templates.put(spec.id(), template);
    }
    return template;
  }

  private void track(QueueInstance instance) {
    unused.consider(instance);
    if (instance.meter == null) {
      dynamic.remove(instance);
    } else {
      dynamic.add(instance);
    }
  }

  void forgotten(QueueInstance instance) {
    count--;
    dynamic.remove(instance);
    scheduler.alarms.clear(instance);
    Template template = instance.template;
    if (template.removed && template.instances.values().isEmpty()) {
      templates.remove(template.spec.id(), template);
    }
  }

  /** Instances keep their counts, so a new limit applies to the work that already runs. */
  void configure(Policy policy) {
    epoch++;
    for (Template template : List.copyOf(templates.values())) {
      template.removed = policy.queue(template.spec.id()) == null;
      if (template.removed && template.instances.values().isEmpty()) {
        templates.remove(template.spec.id());
      }
    }
    for (QueueSpec spec : policy.queues()) {
      template(spec).spec = spec;
    }
    for (QueueInstance instance : all()) {
      instance.configure();
      track(instance);
    }
  }

  void forgetUnused(long now) {
    if (unused.sweep(now)) {
      epoch++;
    }
  }

  Set<QueueInstance> dynamic() {
    return dynamic;
  }

  List<QueueInstance> all() {
    List<QueueInstance> all = new ArrayList<>();
    for (Template template : templates.values()) {
      all.addAll(template.instances.values());
    }
    return all;
  }

  Summary summarize(String templateId, long now) {
    Template template = templates.get(templateId);
    return template == null ? Summary.NONE : template.summarize(now);
  }

  List<QueueState> describe(long now) {
    List<QueueState> rows = new ArrayList<>();
    for (Template template : templates.values()) {
      template.describe(rows, now);
    }
    return rows;
  }
}
