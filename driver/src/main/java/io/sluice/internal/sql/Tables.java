package io.sluice.internal.sql;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The tables of a text: those of each statement that can be parsed, remembered by its outline. */
final class Tables {
  /** Characters of outlines that one text may have parsed. */
  private static final int MAX_PARSED = 4 * Outline.MAX_LENGTH;

  private static final int MAX_CACHED = 2_000_000;

  /** What an entry weighs besides its key, in characters. */
  private static final int ENTRY_WEIGHT = 400;

  private static final Map<String, Set<String>> CACHE = new ConcurrentHashMap<>();
  private static int cached;

  private Tables() {}

  static Set<String> of(String sql, Dialect dialect) {
    Set<String> tables = new HashSet<>();
    Set<String> seen = new HashSet<>();
    int parsed = 0;
    Cursor in = new Cursor(sql, 0, dialect);
    while (in.token() != Token.END_OF_TEXT && parsed < MAX_PARSED) {
      // SQL Server needs no semicolon after a free form, and a block has none after its BEGIN.
      Cursor afterFreeForm = new Cursor(sql, in.start(), dialect);
      if ((FreeForms.match(afterFreeForm) & Findings.QUEUED) == 0) {
        in = afterFreeForm;
        continue;
      }
      in.take(Token.BEGIN);
      String outline = Outline.ofNextStatement(in);
      if (!outline.isEmpty() && seen.add(outline)) {
        parsed += outline.length();
        tables.addAll(ofOutline(outline));
      }
    }
    return Set.copyOf(tables);
  }

  private static Set<String> ofOutline(String outline) {
    Set<String> tables = CACHE.get(outline);
    if (tables == null) {
      tables = TableParser.parse(outline);
      remember(outline, tables);
    }
    return tables;
  }

  /**
   * Starting afresh when full keeps reads free of bookkeeping; an application's set soon returns.
   */
  private static synchronized void remember(String outline, Set<String> tables) {
    int weight = outline.length() + ENTRY_WEIGHT;
    if (cached + weight > MAX_CACHED) {
      CACHE.clear();
      cached = 0;
    }
    cached += weight;
    CACHE.put(outline, tables);
  }
}
