package io.sluice.internal.runtime;

import io.sluice.internal.sql.SqlFacts;
import io.sluice.internal.sql.lex.Dialect;
import org.jspecify.annotations.Nullable;

/**
 * Caches the {@link SqlFacts} of recently prepared SQL. A text's hash picks one cell, and a new
 * text replaces the one that is there, because a miss costs less than a lock would. Threads share
 * the cache without synchronization, which {@link SqlFacts} allows.
 */
final class SqlCache {
  /** Longer texts are read each time, which costs far less than the database will spend on them. */
  static final int MAX_LENGTH = 8192;

  private static final int CELLS = 1024;

  private final @Nullable SqlFacts[] cells = new SqlFacts[CELLS];
  private final Dialect dialect;

  SqlCache(Dialect dialect) {
    this.dialect = dialect;
  }

  SqlFacts get(@Nullable String sql) {
    if (sql == null || sql.length() > MAX_LENGTH) {
      return SqlFacts.of(sql, dialect);
    }
    int cell = cell(sql, CELLS);
    SqlFacts facts = cells[cell];
    if (facts == null || !facts.sql().equals(sql)) {
      facts = SqlFacts.of(sql, dialect);
      cells[cell] = facts;
    }
    return facts;
  }

  static int cell(String sql, int cells) {
    int hash = sql.endsWith("*/") ? sampledHash(sql) : sql.hashCode();
    return (hash ^ (hash >>> 16)) & (cells - 1);
  }

  /**
   * A closing comment often holds a trace id. Such a text is a new string each time, which costs
   * more to hash whole than to read, and its variants would fill every cell.
   */
  private static int sampledHash(String sql) {
    int hash = sql.length();
    int step = Math.max(1, sql.length() / 16);
    for (int at = 0; at < sql.length() / 2; at += step) {
      hash = 31 * hash + sql.charAt(at);
    }
    return hash;
  }
}
