package io.sluice.internal.sql;

import io.sluice.internal.sql.lex.Dialect;
import io.sluice.internal.sql.lex.Lexer;
import io.sluice.internal.sql.tables.TableNames;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one text of SQL is and does: its type, its effects, its comments, its fingerprint and its
 * tables.
 *
 * <p>Instances are immutable, and safe to publish through a data race. The costly facts are
 * computed on first use, at worst once by each thread.
 */
public final class SqlFacts extends Effects {
  /** Joins the texts of a batch. The line break ends any comment at the end of a text. */
  private static final String BATCH_SEPARATOR = "\n;";

  private final String sql;
  private final Dialect dialect;
  private final List<Effects> steps;

  // Before head and from tail on there are only blanks, comments and semicolons.
  private final int head;
  private final int tail;

  private final boolean command;
  private final boolean comments;
  private final boolean hints;

  private @Nullable LazyFacts lazyFacts;

  /** The facts that are computed on first use. A separate object keeps most instances small. */
  private static final class LazyFacts {
    private volatile long fingerprint;
    private volatile @Nullable Map<String, String> pairs;
    private volatile @Nullable Set<String> tables;
  }

  SqlFacts(
      String sql,
      Dialect dialect,
      int flags,
      List<Effects> steps,
      int head,
      int tail,
      boolean command) {
    super(flags);
    this.sql = sql;
    this.dialect = dialect;
    this.steps = steps;
    this.head = head;
    this.tail = tail;
    this.command = command;
    this.comments = hasComment(sql, 0, head) || hasComment(sql, tail, sql.length());
    this.hints = comments && (hasHint(sql, 0, head) || hasHint(sql, tail, sql.length()));
  }

  /** Reads a text. Never throws: what it can't read is {@link StatementType#OTHER}. */
  public static SqlFacts of(@Nullable String sql, Dialect dialect) {
    if (sql == null) {
      // Leave it to the real driver to report the null.
      return StatementScanner.scan("", dialect);
    }
    return sql.length() <= Lexer.MAX_LENGTH
        ? StatementScanner.scan(sql, dialect)
        : new SqlFacts(sql, dialect, StatementFlags.UNKNOWN, List.of(), 0, sql.length(), false);
  }

  /** Combines the texts of a batch into one. A batch of several texts is never a command. */
  public static SqlFacts ofBatch(List<SqlFacts> parts) {
    if (parts.size() <= 1) {
      return parts.isEmpty() ? of("", Dialect.GENERIC) : parts.get(0);
    }
    SqlFacts first = parts.get(0);
    StepsBuilder steps = new StepsBuilder(first.dialect);
    StringBuilder text = new StringBuilder();
    int flags = 0;
    int tail = 0;
    for (SqlFacts part : parts) {
      flags = StatementFlags.then(flags, part.flags());
      if (part.steps.isEmpty()) {
        steps.add(part.flags());
      } else {
        part.steps.forEach(step -> steps.add(step.flags()));
      }
      if ((long) text.length() + BATCH_SEPARATOR.length() + part.sql.length() <= Lexer.MAX_LENGTH) {
        text.append(text.isEmpty() ? "" : BATCH_SEPARATOR);
        tail = text.length() + part.tail;
        text.append(part.sql);
      }
    }
    return new SqlFacts(
        text.toString(),
        first.dialect,
        flags,
        steps.build(true),
        Math.min(first.head, tail),
        tail,
        false);
  }

  /** The text, unchanged. It may hold secrets: show {@link #masked} instead. */
  public String sql() {
    return sql;
  }

  /** The type of the costliest statement. */
  public StatementType type() {
    return StatementFlags.type(flags());
  }

  /** Whether any statement of the text, nested ones included, is of this type. */
  public boolean has(StatementType type) {
    return (flags() & StatementFlags.bit(type)) != 0 || type == type();
  }

  /** Whether the first word is {@code SLUICE}. */
  public boolean isCommand() {
    return command;
  }

  /** The offset of the first word, after any comments. */
  public int commandStart() {
    return head;
  }

  /**
   * Returns the steps that the text takes in turn, if it has several statements and one of them
   * affects the transaction or a session lock. Otherwise the list is empty, and the text's own
   * {@link Effects} describe it in full.
   *
   * <p>If the text fails, its last step has not succeeded. Any other step may have.
   */
  public List<Effects> steps() {
    return steps;
  }

  @Override
  public LockEffect lockEffect() {
    LockEffect net = super.lockEffect();
    return net == LockEffect.NONE && !steps.isEmpty() && dropsBeforeTaking()
        ? LockEffect.TAKE
        : net;
  }

  /** A drop and then a take don't cancel out, because the drop may have found no lock. */
  private boolean dropsBeforeTaking() {
    int held = 0;
    for (Effects step : steps) {
      held += step.locks();
      if (held < 0) {
        return true;
      }
    }
    return false;
  }

  /** Whether a comment stands before or after the SQL. */
  public boolean hasComments() {
    return comments;
  }

  /** Whether a comment before or after the SQL mentions {@code sluice.}, in any letter case. */
  public boolean hasHints() {
    return hints;
  }

  /**
   * The pairs in the comments before and after the SQL, with {@code sluice.*} keys in lower case.
   */
  public Map<String, String> pairs() {
    if (!comments) {
      return Map.of();
    }
    LazyFacts known = lazyFacts();
    Map<String, String> pairs = known.pairs;
    if (pairs == null) {
      pairs = CommentPairs.read(sql, head, tail, dialect);
      known.pairs = pairs;
    }
    return pairs;
  }

  /**
   * Returns a hash that is the same for texts that differ only in their values, the number of
   * values, comments, spacing or case.
   */
  public long fingerprint() {
    LazyFacts known = lazyFacts();
    long fingerprint = known.fingerprint;
    if (fingerprint == 0) {
      fingerprint = Fingerprint.of(readable(), dialect);
      known.fingerprint = fingerprint;
    }
    return fingerprint;
  }

  /** The text without comments and with {@code ?} for each literal or password, cut to a length. */
  public String masked(int maxLength) {
    int length = Math.max(0, Math.min(maxLength, Lexer.MAX_LENGTH));
    return SqlMasker.mask(readable(), dialect, (flags() & StatementFlags.UNREADABLE) != 0, length);
  }

  /**
   * Returns the tables in lower case, each both bare and as qualified, or none if they are unknown.
   */
  public Set<String> tables() {
    LazyFacts known = lazyFacts();
    Set<String> tables = known.tables;
    if (tables == null) {
      tables = TableNames.of(readable(), dialect, FreeStatements::skip);
      known.tables = tables;
    }
    return tables;
  }

  private String readable() {
    return sql.length() <= Lexer.MAX_LENGTH ? sql : "";
  }

  private LazyFacts lazyFacts() {
    LazyFacts known = lazyFacts;
    if (known == null) {
      known = new LazyFacts();
      lazyFacts = known;
    }
    return known;
  }

  private static boolean hasComment(String sql, int from, int to) {
    for (int at = from; at < to; at++) {
      if (sql.charAt(at) != ';' && !Lexer.isBlank(sql.charAt(at))) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasHint(String sql, int from, int to) {
    if (from == to) {
      return false;
    }
    String prefix = CommentPairs.HINT_PREFIX;
    for (int dot = sql.indexOf('.', from); dot >= 0 && dot < to; dot = sql.indexOf('.', dot + 1)) {
      if (sql.regionMatches(true, dot + 1 - prefix.length(), prefix, 0, prefix.length())) {
        return true;
      }
    }
    return false;
  }
}
