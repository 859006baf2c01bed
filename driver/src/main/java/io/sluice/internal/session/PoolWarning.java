package io.sluice.internal.session;

import java.lang.System.Logger.Level;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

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

  private final AtomicBoolean given = new AtomicBoolean();

  /** Call on a thread that is about to wait, without the lock. */
  void check() {
    if (given.get()) {
      return;
    }
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      for (Map.Entry<String, String> pool : POOLS_BY_PACKAGE.entrySet()) {
        if (frame.getClassName().startsWith(pool.getKey()) && !given.getAndSet(true)) {
          System.getLogger("io.sluice")
              .log(
                  Level.WARNING,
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
