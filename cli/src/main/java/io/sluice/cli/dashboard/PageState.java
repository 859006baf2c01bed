package io.sluice.cli.dashboard;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;

import io.sluice.cli.live.QuerySnapshot;
import io.sluice.cli.live.QueueSnapshot;
import io.sluice.cli.live.QueueSnapshot.Instance;
import io.sluice.cli.live.QueueSnapshot.Load;
import io.sluice.cli.live.Snapshot;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The JSON that the page polls for. Its size is bounded, however many queues there are. */
record PageState(
    String name,
    @Nullable String problem,
    Snapshot.Totals totals,
    List<Double> times,
    Part<QueueChart> queues,
    Part<Project> projects,
    Part<QuerySnapshot> statements) {

  private static final int QUEUES = 16;
  private static final int INSTANCES = 4;
  private static final int PROJECTS = 15;
  private static final int STATEMENTS = 100;

  /** The items that are sent, and how many match the filter in all. */
  record Part<T>(List<T> items, int total) {
    static <T> Part<T> first(List<T> all, int most) {
      return new Part<>(all.subList(0, Math.min(most, all.size())), all.size());
    }
  }

  record QueueChart(
      String name,
      boolean paused,
      Load now,
      List<@Nullable Load> history,
      int inUse,
      Part<Instance> instances,
      Map<String, Long> totals) {}

  record Project(String name, double share, long running, long waiting) {}

  /** Keeps the statements that mention the filter, with their queues and projects. */
  static PageState of(String name, @Nullable String problem, History history, String filter) {
    String sought = filter.strip().toLowerCase(Locale.ROOT);
    Predicate<String> matches =
        text -> sought.isEmpty() || text.toLowerCase(Locale.ROOT).contains(sought);
    List<QuerySnapshot> queries =
        history.latest().queries().stream().filter(query -> query.mentions(matches)).toList();
    return new PageState(
        name,
        problem,
        history.latest().totals(),
        history.times(),
        queues(history, queries, matches),
        Part.first(projects(history, queries, matches), PROJECTS),
        new Part<>(QuerySnapshot.firstOfEachState(queries, STATEMENTS), queries.size()));
  }

  private static Part<QueueChart> queues(
      History history, List<QuerySnapshot> queries, Predicate<String> matches) {
    Set<String> occupied = new HashSet<>();
    queries.forEach(query -> occupied.add(query.queue()));
    Predicate<String> wanted = matches.or(occupied::contains);
    List<QueueSnapshot> queues =
        history.latest().queues().stream()
            .filter(queue -> wanted.test(queue.name()) || !instances(queue, wanted).isEmpty())
            .toList();
    return new Part<>(
        QueueSnapshot.busiest(queues, QUEUES).stream()
            .map(
                queue ->
                    new QueueChart(
                        queue.name(),
                        queue.paused(),
                        queue.load(),
                        history.loads(queue.name()),
                        queue.instances().size(),
                        Part.first(instances(queue, wanted), INSTANCES),
                        queue.totals()))
            .toList(),
        queues.size());
  }

  private static List<Instance> instances(QueueSnapshot queue, Predicate<String> wanted) {
    return queue.instances().stream().filter(instance -> wanted.test(instance.name())).toList();
  }

  private static List<Project> projects(
      History history, List<QuerySnapshot> queries, Predicate<String> matches) {
    Map<String, Double> shares = history.shares();
    Map<String, List<QuerySnapshot>> byProject =
        queries.stream().collect(groupingBy(QuerySnapshot::project));
    shares.keySet().stream()
        .filter(matches)
        .forEach(name -> byProject.putIfAbsent(name, List.of()));
    return byProject.entrySet().stream()
        .map(
            project -> {
              long waiting = project.getValue().stream().filter(QuerySnapshot::waits).count();
              double share = shares.getOrDefault(project.getKey(), 0.0);
              return new Project(
                  project.getKey(), share, project.getValue().size() - waiting, waiting);
            })
        .sorted(
            comparingDouble(Project::share)
                .thenComparingLong(Project::waiting)
                .reversed()
                .thenComparing(Project::name))
        .toList();
  }
}
