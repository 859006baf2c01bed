package io.sluice.internal.config;

import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Refusal.Reason;
import io.sluice.internal.support.Spelling;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One connection's settings, and the URL and properties that are left for the real driver. */
public final class Settings {
  private final Map<Setting, String> values = new EnumMap<>(Setting.class);
  private final JdbcUrl url;
  private final Properties realProperties;

  /**
   * Takes each setting from the URL, else the properties, else system properties, else the
   * environment.
   *
   * @param url without Sluice's prefix
   */
  public Settings(String url, @Nullable Properties properties) throws Refusal {
    this(url, properties, System.getProperties(), System.getenv());
  }

  Settings(
      String url,
      @Nullable Properties properties,
      Properties system,
      Map<String, String> environment)
      throws Refusal {
    this.url = new JdbcUrl(url);
    for (Setting setting : Setting.values()) {
      put(setting, environment.get(setting.variable()));
    }
    readSystem(system);
    realProperties = properties == null ? new Properties() : copy(properties);
    readProperties();
    for (JdbcUrl.Parameter parameter : this.url.sluiceParameters()) {
      Setting setting = known(parameter.name(), "the URL");
      checkNoPassword(setting, parameter.text());
      put(setting, parameter.value());
    }
  }

  /**
   * Refuses a value that contains a password parameter. After a wrong separator a value includes
   * the parameters that follow it, and views and logs would show them.
   */
  private static void checkNoPassword(Setting setting, String text) throws Refusal {
    String lower = text.toLowerCase(Locale.ROOT);
    boolean mayHoldOne =
        setting == Setting.STORE
            || setting == Setting.STORE_PASSWORD
            || text.strip().startsWith("{");
    if (!mayHoldOne && (lower.contains("password=") || lower.contains("pwd="))) {
      throw new Refusal(
          Reason.INVALID_CONFIG,
          "in the URL, the value of "
              + setting.key()
              + " runs on into a password. Correct the separator after it: parameters are written"
              + " as ?a=1&b=2 or as ;a=1;b=2.");
    }
  }

  /**
   * Reads the system properties. Other software may use the prefix too, so an unknown name is an
   * error only if it is close to a setting's.
   */
  private void readSystem(Properties system) throws Refusal {
    for (Object key : system.keySet()) {
      if (key instanceof String name
          && Setting.isSluiceName(name)
          && (Setting.named(name) != null || nearest(name) != null)) {
        put(known(name, "the system properties"), system.getProperty(name));
      }
    }
  }

  /**
   * Returns the settings in these properties alone, ignoring system properties and the environment.
   */
  public static Settings ofOnly(Properties properties) throws Refusal {
    return new Settings("", properties, new Properties(), Map.of());
  }

  public static Properties copy(Properties properties) {
    Properties copy = new Properties();
    // putAll misses the defaults, and stringPropertyNames misses values that aren't strings.
    for (String name : properties.stringPropertyNames()) {
      copy.put(name, properties.getProperty(name));
    }
    copy.putAll(properties);
    return copy;
  }

  private void readProperties() throws Refusal {
    for (Object key : realProperties.keySet().toArray()) {
      if (key instanceof String name && Setting.isSluiceName(name.strip())) {
        put(known(name.strip(), "the properties"), String.valueOf(realProperties.remove(key)));
      }
    }
  }

  /** Ignores a blank value, because tools send every property that they know of, mostly blank. */
  private void put(Setting setting, @Nullable String value) {
    if (value != null && !value.isBlank()) {
      values.put(setting, value.strip());
    }
  }

  private static Setting known(String name, String where) throws Refusal {
    Setting setting = Setting.named(name);
    if (setting != null) {
      return setting;
    }
    String nearest = nearest(name);
    throw new Refusal(
        Reason.INVALID_CONFIG,
        Spelling.quote(name)
            + " in "
            + where
            + " is no setting. "
            + (nearest != null
                ? "Did you mean \"" + Setting.PREFIX + nearest + "\"?"
                : "The settings are " + String.join(", ", Setting.keys()) + "."));
  }

  /**
   * Returns the closest setting. It compares without the prefix, which would make any two names
   * look alike.
   */
  private static @Nullable String nearest(String name) {
    int prefix = Setting.PREFIX.length();
    return Spelling.nearest(
        name.substring(prefix), Setting.keys().stream().map(key -> key.substring(prefix)).toList());
  }

  public @Nullable String get(Setting setting) {
    return values.get(setting);
  }

  /** Returns Sluice's settings as properties, wherever each came from. */
  public Properties ours() {
    Properties ours = new Properties();
    values.forEach((setting, value) -> ours.setProperty(setting.key(), value));
    return ours;
  }

  /** Whether any of these settings affects which set of queues a connection gets. */
  public boolean choosesQueues() {
    return !Collections.disjoint(
        values.keySet(),
        Set.of(
            Setting.CONFIG,
            Setting.NAME,
            Setting.STORE,
            Setting.STORE_USER,
            Setting.STORE_PASSWORD,
            Setting.ON_STORE_FAILURE));
  }

  public String realUrl() {
    return url.realUrl();
  }

  public Properties realProperties() {
    return realProperties;
  }

  /**
   * Returns a name for the database that is safe to show: its address, or just the scheme, as in
   * {@code jdbc:db2:...}, if the URL's form is not recognised. Different databases may have the
   * same name.
   */
  public String database() {
    return url.database().name();
  }

  /**
   * Returns a key that differs between databases. For a recognised URL it is the same for all
   * users. It may contain a password, so neither it nor a hash of it may be shown or stored.
   */
  public String databaseKey() {
    return url.database().key();
  }

  /**
   * The user whom the real driver logs in as; null if only the database can tell. Drivers differ in
   * which of two users wins, and a caller must not get to choose the one that Sluice sees.
   */
  public @Nullable String user() {
    Set<String> users = realValues("user");
    boolean certain = realProperties.containsKey("user") || url.certainlyPasses("user");
    return certain && users.size() == 1 ? users.iterator().next() : null;
  }

  /**
   * Returns the hints that apply to the connection's requests unless a scope or a comment overrides
   * them.
   */
  public Hints defaults() throws Refusal {
    String source = get(Setting.SOURCE);
    if (source == null) {
      Set<String> names = realValues("ApplicationName");
      source = names.isEmpty() ? null : names.iterator().next();
    }
    return new Hints(
        source,
        get(Setting.PROJECT),
        Hints.priority(get(Setting.PRIORITY), Reason.INVALID_CONFIG),
        get(Setting.PARTITION),
        Map.of());
  }

  /**
   * Returns the values of one of the real driver's parameters: first the URL's, then the
   * properties'.
   */
  private Set<String> realValues(String name) {
    Set<String> found = new LinkedHashSet<>();
    for (JdbcUrl.Parameter parameter : url.driverParameters(name)) {
      try {
        found.add(parameter.value());
      } catch (Refusal notEncoded) {
        found.add(parameter.text());
      }
    }
    for (Map.Entry<Object, Object> property : realProperties.entrySet()) {
      if (property.getKey() instanceof String key && key.equalsIgnoreCase(name)) {
        found.add(property.getValue().toString());
      }
    }
    return found;
  }
}
