package io.sluice.clients;

import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.management.InstanceNotFoundException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/**
 * A program that deploys and undeploys copies of {@link WebApp}, each in a class loader of its own,
 * as a servlet container does. It runs one scenario, and fails by throwing. System properties name
 * the jars.
 */
public final class AppServer {
  /** What {@link AppServerIT} can ask for. */
  enum Scenario {
    SHARED_SLUICE_GIVES_EACH_APPLICATION_ITS_OWN_POLICY,
    SHARED_SLUICE_WITH_ONE_NAME_HAS_ONE_POLICY_AT_A_TIME,
    OLD_COPY_IS_UNDEPLOYED_FIRST,
    OLD_COPY_IS_UNDEPLOYED_LAST,
    NEW_COPY_IS_ROLLED_BACK,
    UNDEPLOYED_WITH_A_FILE,
    UNDEPLOYED_WITH_A_STORE,
    MANY_URLS
  }

  private static final MBeanServer BEANS = ManagementFactory.getPlatformMBeanServer();
  private static final String[] SHOP = {"sluice.name", "shop"};

  private final List<WeakReference<ClassLoader>> undeployed = new ArrayList<>();

  /** The loader of the server's own libraries. */
  private final ClassLoader common;

  /** The jars that each application brings. */
  private final List<String> bundled;

  private AppServer(boolean sharesSluice) throws Exception {
    List<String> shared = sharesSluice ? List.of("h2", "sluice") : List.of("h2");
    bundled = sharesSluice ? List.of("app") : List.of("app", "sluice", "postgresql");
    common = new URLClassLoader(urls(shared.stream()), ClassLoader.getPlatformClassLoader());
    // A server does this at its start, so that no application's loader is the one that is asked.
    DriverManager.getDrivers();
    // H2 keeps a stack trace from its first connection, and with it the loader of whoever made
    // that.
    Driver h2 = (Driver) common.loadClass("org.h2.Driver").getConstructor().newInstance();
    h2.connect("jdbc:h2:mem:", new Properties()).close();
  }

  /** Takes the scenario, and then the settings for a store as names and values in turn. */
  public static void main(String[] args) throws Exception {
    List<Throwable> uncaught = new CopyOnWriteArrayList<>();
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, e) -> {
          e.printStackTrace();
          uncaught.add(e);
        });
    Scenario scenario = Scenario.valueOf(args[0]);
    AppServer server = new AppServer(scenario.name().startsWith("SHARED"));
    switch (scenario) {
      case SHARED_SLUICE_GIVES_EACH_APPLICATION_ITS_OWN_POLICY -> server.ownPolicies();
      case SHARED_SLUICE_WITH_ONE_NAME_HAS_ONE_POLICY_AT_A_TIME -> server.oneName();
      case OLD_COPY_IS_UNDEPLOYED_FIRST -> server.redeploy();
      case OLD_COPY_IS_UNDEPLOYED_LAST -> server.deployInParallel(false);
      case NEW_COPY_IS_ROLLED_BACK -> server.deployInParallel(true);
      case UNDEPLOYED_WITH_A_FILE, UNDEPLOYED_WITH_A_STORE ->
          server.exercise(Stream.of(args).skip(1).toList());
      case MANY_URLS -> server.manyUrls();
    }
    if (server.bundled.contains("sluice")) {
      check("no bean is left", BEANS.queryNames(new ObjectName("io.sluice:*"), null).isEmpty());
      check(
          "no thread is left",
          Thread.getAllStackTraces().keySet().stream()
              .noneMatch(thread -> thread.getName().startsWith("sluice")));
    }
    // A shutdown hook that was left behind would keep its loader too.
    await("the applications' loaders to be collected", server::allAreCollected);
    check("no thread died", uncaught.isEmpty());
  }

  private void ownPolicies() throws Exception {
    try (Deployment a = deploy("a", 3)) {
      try (Deployment b = deploy("b", 5)) {
        check("a has its policy", a.hasSlots(3));
        check("b has its policy", b.hasSlots(5));
        check("each has its beans", sets().size() == 2);
        b.exercise();
      }
      try (Deployment b = deploy("b", 7)) {
        check("b has its changed file", b.hasSlots(7));
        check("a still has its policy", a.hasSlots(3));
      }
    }
  }

  private void oneName() throws Exception {
    try (Deployment a = deploy("a", 3, SHOP);
        Deployment same = deploy("same", 3, SHOP)) {
      a.request("SLUICE PAUSE QUEUE q");
      check("equal files share queues", same.request("SLUICE SHOW QUEUES").contains("paused=true"));
      try (Deployment other = deploy("other", 5, SHOP)) {
        check("a different file is refused", false);
      } catch (SQLException e) {
        check(e.getMessage(), e.getMessage().contains("a different resource of that name"));
      }
      check("the policy has stayed", a.hasSlots(3));
    }
    try (Deployment a = deploy("a", 7, SHOP)) {
      check("a redeploy brings its changed file", a.hasSlots(7) && beanShows(7));
      check("the admin's change stays", a.request("SLUICE SHOW QUEUES").contains("paused=true"));
    }
    try (Deployment a = deploy("a", 3, SHOP)) {
      check("a rollback brings the old file", a.hasSlots(3) && beanShows(3));
    }
  }

  private void redeploy() throws Exception {
    for (int slots : List.of(3, 5)) {
      try (Deployment app = deploy("app", slots, SHOP)) {
        check("the beans are this copy's", beanShows(slots));
      }
    }
  }

  private void deployInParallel(boolean rollBack) throws Exception {
    Deployment old = deploy("old", 3, SHOP);
    Deployment next = deploy("next", 5, SHOP);
    check("the new copy has the beans", beanShows(5));
    if (rollBack) {
      next.close();
      await("the old copy to get its beans back", () -> beanShows(3));
      old.close();
    } else {
      old.close();
      check("the new copy still has the beans", beanShows(5));
      await("the old copy to be collected", this::allAreCollected);
      next.close();
    }
  }

  private void exercise(List<String> store) throws Exception {
    Path file = Files.writeString(Path.of("queues.json"), policy(1));
    List<String> settings = new ArrayList<>(store);
    settings.addAll(List.of("sluice.name", "shop", "sluice.config", file.toString()));
    try (Deployment app = deploy("app", 9, settings.toArray(new String[0]))) {
      app.exercise();
      check("the beans work", beanShows(1));
      if (store.isEmpty()) {
        Files.writeString(file, policy(2));
        await("the reload", () -> app.hasSlots(2));
      }
    }
  }

  private void manyUrls() throws Exception {
    try (Deployment app = deploy("app", 1)) {
      app.request(WebApp.VISIT_TENANTS);
      await("all but 100 unused sets to go", () -> sets().size() == 1 + 100);
    }
  }

  /** Deploys an application whose {@code classpath:queues.json} has so many slots. */
  private Deployment deploy(String name, int slots, String... namesAndValues) throws Exception {
    Path resources = Files.createDirectories(Path.of(name));
    Files.writeString(resources.resolve("queues.json"), policy(slots));
    System.setProperty("jar.resources", resources.toString());
    Properties settings = new Properties();
    settings.setProperty("user", "app");
    settings.setProperty("sluice.config", "classpath:queues.json");
    for (int i = 0; i < namesAndValues.length; i += 2) {
      settings.setProperty(namesAndValues[i], namesAndValues[i + 1]);
    }
    URL[] jars = urls(Stream.concat(Stream.of("resources"), bundled.stream()));
    return new Deployment(new URLClassLoader(jars, common), settings);
  }

  private static String policy(int slots) {
    return """
        {"queues": {"q": {"maxConcurrent": %d}}, "rules": [{"queues": ["q"]}],
         "organization": {"admins": ["app"]}}"""
        .formatted(slots);
  }

  /** An application's code always runs with its loader as the thread's context loader. */
  private final class Deployment implements AutoCloseable {
    private URLClassLoader loader;
    private Object app;

    Deployment(URLClassLoader loader, Properties settings) throws Exception {
      this.loader = loader;
      Class<?> type = loader.loadClass("io.sluice.clients.WebApp");
      try {
        app = inContext(() -> type.getConstructor(Properties.class).newInstance(settings));
      } catch (InvocationTargetException e) {
        throw e.getCause() instanceof SQLException cause ? cause : e;
      }
    }

    @SuppressWarnings("unchecked")
    String request(String request) throws Exception {
      return inContext(() -> ((UnaryOperator<String>) app).apply(request));
    }

    boolean hasSlots(int slots) throws Exception {
      return request("SLUICE SHOW QUEUES").contains("max_concurrent=" + slots + " ");
    }

    void exercise() throws Exception {
      String heard = request(WebApp.EXERCISE);
      check("the listener heard " + heard, heard.equals("[QUEUED, WOULD_REFUSE]"));
    }

    /** A closed loader loads no further class, so a thread that is still at work may die. */
    @Override
    public void close() throws Exception {
      inContext(
          () -> {
            ((AutoCloseable) app).close();
            return null;
          });
      loader.close();
      undeployed.add(new WeakReference<>(loader));
      loader = null;
      app = null;
    }

    private <T> T inContext(Callable<T> work) throws Exception {
      ClassLoader before = Thread.currentThread().getContextClassLoader();
      Thread.currentThread().setContextClassLoader(loader);
      try {
        return work.call();
      } finally {
        Thread.currentThread().setContextClassLoader(before);
      }
    }
  }

  /** Returns the names of the beans that stand for a set of queues. */
  private static Set<ObjectName> sets() throws Exception {
    return BEANS.queryNames(new ObjectName("io.sluice:type=Sluice,*"), null);
  }

  private static boolean beanShows(long slots) throws Exception {
    try {
      BEANS.invoke(
          new ObjectName("io.sluice:type=Sluice,name=\"shop\""),
          "execute",
          new Object[] {"SLUICE SHOW QUEUES"},
          new String[] {String.class.getName()});
      var queue = new ObjectName("io.sluice:type=Queue,name=\"shop\",kind=queue,queue=\"q\"");
      return ((Number) BEANS.getAttribute(queue, "MaxConcurrent")).longValue() == slots;
    } catch (InstanceNotFoundException e) {
      return false;
    }
  }

  private boolean allAreCollected() {
    System.gc();
    return undeployed.stream().allMatch(loader -> loader.get() == null);
  }

  private static URL[] urls(Stream<String> jars) throws Exception {
    List<URL> urls = new ArrayList<>();
    for (String jar : jars.toList()) {
      urls.add(Path.of(System.getProperty("jar." + jar)).toUri().toURL());
    }
    return urls.toArray(new URL[0]);
  }

  /** Gives up before the minute after which Sluice would stop anyway. */
  private static void await(String what, Callable<Boolean> condition) throws Exception {
    for (int tries = 0; !condition.call(); tries++) {
      check("waited in vain for " + what, tries < 300);
      Thread.sleep(50);
    }
  }

  private static void check(String what, boolean holds) {
    if (!holds) {
      throw new AssertionError(what);
    }
  }
}
