package io.sluice.internal.jdbc;

import io.sluice.internal.runtime.Engine;
import io.sluice.internal.support.Log;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * Says, once, that statements wait while they hold a pooled connection. JDBC doesn't tell a driver
 * that it is pooled, but a pool's statement wrappers show on the stack.
 */
final class PoolWarning {
  private static final Map<String, String> POOLS_BY_PACKAGE =
      Map.of(
          "com.zaxxer.hikari.", "HikariCP",
          "org.apache.commons.dbcp", "DBCP",
          "org.apache.tomcat.dbcp.", "DBCP",
          "org.apache.tomcat.jdbc.", "Tomcat's pool",
          "com.mchange.v2.c3p0.", "c3p0",
          "io.agroal.", "Agroal",
          "com.alibaba.druid.", "Druid",
          "oracle.ucp.", "UCP");

  /** The engines that the warning has been given for. */
  private static final Set<Engine> WARNED =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private PoolWarning() {}

  /** Execution this on a thread that is about to wait. */
  static void check(Engine engine) {
    if (WARNED.contains(engine)) {
      return;
    }
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      for (Map.Entry<String, String> pool : POOLS_BY_PACKAGE.entrySet()) {
        if (frame.getClassName().startsWith(pool.getKey()) && WARNED.add(engine)) {
          Log.warn(
              "A statement waits for its turn while it holds a connection from "
                  + pool.getValue()
                  + ". Enough such waiters leave the pool with none for anyone else. Put"
                  + " io.sluice.SluiceDataSource in front of the pool, and they wait before"
                  + " they borrow.");
        }
      }
    }
  }
}
