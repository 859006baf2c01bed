package io.sluice.internal.policy;

import io.sluice.Priority;
import io.sluice.internal.policy.EffectiveOption.Level;
import io.sluice.internal.policy.match.Request;
import io.sluice.internal.support.Spelling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Resolves each project's options from the overrides, the file and the defaults, in that order. */
final class ProjectResolver {
  private record Project(Map<Option, String> own, ProjectOptions options) {}

  private final Map<Option, String> organization;
  private final Map<String, Project> named = new LinkedHashMap<>();
  private final Map<String, String> spellings = new HashMap<>();
  private final Project unnamed;

  ProjectResolver(PolicyDefinition file, Overrides overrides, Set<String> reservations) {
    organization = overlay(file.organization().options(), overrides.organization());
    unnamed = project(Map.of());
    var names = new ArrayList<>(file.projects().keySet());
    names.addAll(overrides.projects().keySet());
    for (String name : names) {
      Map<Option, String> own =
          overlay(
              file.projects().getOrDefault(name, Map.of()),
              overrides.projects().getOrDefault(name, Map.of()));
      if (!reservations.contains(own.getOrDefault(Option.RESERVATION, ""))) {
        own.remove(Option.RESERVATION);
      }
      named.put(name, project(own));
      spellings.putIfAbsent(Spelling.fold(name), name);
    }
  }

  Set<String> names() {
    return Collections.unmodifiableSet(named.keySet());
  }

  /** Returns the project of a request that names none: its user, as the policy spells it. */
  String defaultFor(Request request) {
    String user = request.canonicalUser();
    if (user.isEmpty()) {
      return Policy.ANONYMOUS_PROJECT;
    }
    return request.userFolds() ? spellings.getOrDefault(user, user) : user;
  }

  ProjectOptions options(String project) {
    return named.getOrDefault(project, unnamed).options();
  }

  /** Returns the timeout that the project or the organization sets, if either does. */
  @Nullable Duration queueTimeout(String name, Priority priority) {
    Project project = named.getOrDefault(name, unnamed);
    Option option =
        priority == Priority.BATCH ? Option.BATCH_QUEUE_TIMEOUT : Option.INTERACTIVE_QUEUE_TIMEOUT;
    boolean set = level(project.own(), option) != Level.DEFAULT;
    return set ? project.options().queueTimeout(priority) : null;
  }

  List<EffectiveOption> effective(String project) {
    Map<Option, String> own = named.getOrDefault(project, unnamed).own();
    var effective = new ArrayList<EffectiveOption>();
    for (Option option : Option.values()) {
      String value = value(own, option);
      effective.add(
          new EffectiveOption(option, value.isEmpty() ? null : value, level(own, option)));
    }
    return List.copyOf(effective);
  }

  private Project project(Map<Option, String> own) {
    return new Project(
        own,
        new ProjectOptions(
            own.get(Option.RESERVATION),
            Integer.parseInt(value(own, Option.WEIGHT)),
            Duration.ofMillis(Long.parseLong(value(own, Option.INTERACTIVE_QUEUE_TIMEOUT))),
            Duration.ofMillis(Long.parseLong(value(own, Option.BATCH_QUEUE_TIMEOUT))),
            Integer.parseInt(value(own, Option.MAX_QUEUED_INTERACTIVE)),
            Integer.parseInt(value(own, Option.MAX_QUEUED_BATCH))));
  }

  private String value(Map<Option, String> own, Option option) {
    return own.getOrDefault(option, organization.getOrDefault(option, option.defaultValue()));
  }

  private Level level(Map<Option, String> own, Option option) {
    if (own.containsKey(option)) {
      return Level.PROJECT;
    }
    return organization.containsKey(option) ? Level.ORGANIZATION : Level.DEFAULT;
  }

  private static Map<Option, String> overlay(
      Map<Option, String> file, Map<Option, String> changes) {
    var options = new EnumMap<Option, String>(Option.class);
    options.putAll(file);
    options.putAll(changes);
    options.values().removeIf(Overrides.CLEARED::equals);
    return options;
  }
}
