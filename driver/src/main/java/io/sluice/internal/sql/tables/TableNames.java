package io.sluice.internal.sql.tables;

import io.sluice.internal.sql.lex.Dialect;
import io.sluice.internal.sql.lex.Token;
import io.sluice.internal.sql.lex.TokenCursor;
import io.sluice.internal.support.BoundedCache;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;

/** The tables of a text: those of each statement that can be parsed, remembered by its outline. */
public final class TableNames {
  /** Characters of outlines that one text may have parsed. */
  private static final int MAX_PARSED = 4 * StatementOutline.MAX_LENGTH;

  private static final int MAX_CACHED = 2_000_000;

  /** What an entry weighs besides its key, in characters. */
  private static final int ENTRY_WEIGHT = 400;

  private static final BoundedCache<String, Set<String>> CACHE = new BoundedCache<>(MAX_CACHED);

  private TableNames() {}

  public static Set<String> of(
      String sql, Dialect dialect, Predicate<TokenCursor> skipFreeStatement) {
    Set<String> tables = new HashSet<>();
    Set<String> seen = new HashSet<>();
    int parsed = 0;
    TokenCursor in = new TokenCursor(sql, 0, dialect);
    while (in.token() != Token.END_OF_TEXT && parsed < MAX_PARSED) {
      // SQL Server needs no semicolon after a free form, and a block has none after its BEGIN.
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
