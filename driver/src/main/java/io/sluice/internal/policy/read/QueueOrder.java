package io.sluice.internal.policy.read;

import static io.sluice.internal.support.Spelling.quote;

import io.sluice.internal.policy.match.NameTemplate;
import io.sluice.internal.policy.match.Rule;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Sorts the queues topologically, into one order that every chain follows. A statement keeps its
 * slots while it waits for the next, so chains that have no such order could deadlock.
 */
public final class QueueOrder {
  private static final int STEPS_SHOWN = 8;

  private record Step(Vertex from, Vertex to, Rule rule) {
    String describe() {
      return rule + " puts " + quote(from.queue) + " before " + quote(to.queue);
    }
  }

  private static final class Vertex {
    private final String queue;
    private final List<Step> in = new ArrayList<>();
    private final List<Step> out = new ArrayList<>();
    private int unplacedBefore;
    private @Nullable Vertex reachedFrom;

    Vertex(String queue) {
      this.queue = queue;
    }
  }

  private QueueOrder() {}

  /**
   * Returns the queues' names in that order. If there is none, it reports each cycle as a fault.
   */
  public static List<String> sort(
      Collection<String> queues, List<Rule> rules, FaultCollector faults) {
    Map<String, Vertex> vertices = graph(queues, rules);
    var ready = new ArrayDeque<Vertex>();
    vertices.values().stream().filter(vertex -> vertex.unplacedBefore == 0).forEach(ready::add);
    var sorted = new ArrayList<String>();
    while (!ready.isEmpty()) {
      Vertex vertex = ready.remove();
      sorted.add(vertex.queue);
      for (Step step : vertex.out) {
        if (--step.to().unplacedBefore == 0) {
          ready.add(step.to());
        }
      }
    }
    for (Vertex vertex : vertices.values()) {
      if (vertex.unplacedBefore > 0) {
        reportCycleBefore(vertex, faults);
      }
    }
    return List.copyOf(sorted);
  }

  private static Map<String, Vertex> graph(Collection<String> queues, List<Rule> rules) {
    var vertices = new LinkedHashMap<String, Vertex>();
    queues.forEach(queue -> vertices.put(queue, new Vertex(queue)));
    for (Rule rule : rules) {
      Vertex from = null;
      for (NameTemplate name : rule.chain()) {
        Vertex to = Objects.requireNonNull(vertices.get(name.text()));
        if (from != null) {
          var step = new Step(from, to, rule);
          from.out.add(step);
          to.in.add(step);
          to.unplacedBefore++;
        }
        from = to;
      }
    }
    return vertices;
  }

  /**
   * Walks backwards from a queue that could not be sorted. Each such queue comes after another, so
   * the walk either closes a cycle, which it reports, or joins an earlier walk.
   */
  @SuppressWarnings("ReferenceEquality")
  private static void reportCycleBefore(Vertex start, FaultCollector faults) {
    var walk = new ArrayList<Step>();
    Vertex at = start;
    while (at.reachedFrom == null) {
      at.reachedFrom = start;
      Step back =
          at.in.stream().filter(step -> step.from().unplacedBefore > 0).findFirst().orElseThrow();
      walk.add(back);
      at = back.from();
    }
    Collections.reverse(walk);
    for (int i = 0; i < walk.size(); i++) {
      if (walk.get(i).to() == at) {
        report(walk.subList(0, i + 1), faults);
      }
    }
  }

  private static void report(List<Step> cycle, FaultCollector faults) {
    List<String> steps = cycle.stream().limit(STEPS_SHOWN).map(Step::describe).toList();
    faults.add(
        cycle.stream().mapToInt(step -> step.rule().line()).max().orElseThrow(),
        "chains order queues in a circle, which could deadlock: "
            + String.join(", ", steps)
            + (cycle.size() > STEPS_SHOWN ? ", and so on" : ""),
        "List these queues in the same order in every rule.");
  }
}
