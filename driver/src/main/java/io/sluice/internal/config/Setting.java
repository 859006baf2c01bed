package io.sluice.internal.config;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code sluice.*} settings of a connection, each with its name and description. */
public enum Setting {
  CONFIG("config", "The policy: a path, file:, classpath: or the JSON itself."),
  NAME("name", "Names a set of queues. By default there is one set for each policy file."),
  SOURCE("source", "The connection's source, unless client info, a scope or a comment sets one."),
  PROJECT("project", "The connection's project. By default, the user."),
  PRIORITY("priority", "The connection's priority: interactive, the default, or batch."),
  PARTITION("partition", "The connection's key in partitioned queues."),
  DRIVER("driver", "The real driver's class, where it can't be found."),
  STORE("store", "The JDBC URL of a PostgreSQL database through which processes share limits."),
  STORE_USER("storeUser", "The user for the store."),
  STORE_PASSWORD("storePassword", "The password for the store."),
  ON_STORE_FAILURE(
      "onStoreFailure", "While the store is away: share, the default, or reject statements.");

  static final String PREFIX = "sluice.";

  /** Presto's name for {@link #CONFIG}. */
  static final String PRESTO_CONFIG = "query.queue-config-file";

  private final String key;
  private final String description;
  private final String variable;

  Setting(String name, String description) {
    this.key = PREFIX + name;
    this.description = description;
    this.variable = "SLUICE_" + name.replaceAll("[A-Z]", "_$0").toUpperCase(Locale.ROOT);
  }

  /**
   * Returns the name of the setting in a URL or in properties, such as {@code sluice.storeUser}.
   */
  public String key() {
    return key;
  }

  /** Returns the description that tools show. */
  public String description() {
    return description;
  }

  /** Returns the name of the environment variable, such as {@code SLUICE_STORE_USER}. */
  String variable() {
    return variable;
  }

  /** Whether a name is meant for Sluice, even if it is misspelt. */
  static boolean isSluiceName(String name) {
    return name.regionMatches(true, 0, PREFIX, 0, PREFIX.length())
        || name.equalsIgnoreCase(PRESTO_CONFIG);
  }

  static @Nullable Setting named(String name) {
    String key = name.equalsIgnoreCase(PRESTO_CONFIG) ? CONFIG.key : name;
    return Stream.of(values())
        .filter(each -> each.key.equalsIgnoreCase(key))
        .findAny()
        .orElse(null);
  }

  static List<String> keys() {
    return Stream.of(values()).map(Setting::key).toList();
  }
}
