package io.sluice.internal.sql.tables;

import io.sluice.internal.sql.lex.Dialect;
import io.sluice.internal.sql.lex.Token;
import io.sluice.internal.sql.lex.TokenCursor;
import io.sluice.internal.support.BoundedCache;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Finds the tables that the statements of a text name. Parsing is slow, so the result for each
 * {@link StatementOutline} is cached.
 */
public final class TableNames {
  /** The most characters of outlines that are parsed for one text. */
  private static final int MAX_PARSED = 4 * StatementOutline.MAX_LENGTH;

  private static final int MAX_CACHED = 2_000_000;

  /** What an entry weighs besides its key, in characters. */
  private static final int ENTRY_WEIGHT = 400;

  private static final BoundedCache<String, Set<String>> CACHE = new BoundedCache<>(MAX_CACHED);

  private TableNames() {}

  /**
   * Returns the tables of each statement that can be parsed.
   *
   * @param skipFreeStatement moves a cursor past a statement such as {@code SET} or {@code COMMIT},
   *     and returns whether there was one
   */
  public static Set<String> of(
      String sql, Dialect dialect, Predicate<TokenCursor> skipFreeStatement) {
    Set<String> tables = new HashSet<>();
    Set<String> seen = new HashSet<>();
    int parsed = 0;
    TokenCursor in = new TokenCursor(sql, 0, dialect);
    while (in.token() != Token.END_OF_TEXT && parsed < MAX_PARSED) {
      // SQL Server needs no semicolon after a free statement, and a block has none after its BEGIN.
      TokenCursor lookahead = new TokenCursor(sql, in.start(), dialect);
      if (skipFreeStatement.test(lookahead)) {
        in = lookahead;
        continue;
      }
      in.take(Token.BEGIN);
      String outline = StatementOutline.ofNextStatement(in);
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
      CACHE.put(outline, tables, outline.length() + ENTRY_WEIGHT);
    }
    return tables;
  }
}
