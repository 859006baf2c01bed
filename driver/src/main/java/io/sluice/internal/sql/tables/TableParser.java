package io.sluice.internal.sql.tables;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.parser.feature.FeatureConfiguration;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.delete.Delete;
import net.sf.jsqlparser.statement.insert.Insert;
import net.sf.jsqlparser.statement.merge.Merge;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.WithItem;
import net.sf.jsqlparser.statement.truncate.Truncate;
import net.sf.jsqlparser.statement.update.Update;
import net.sf.jsqlparser.util.TablesNamesFinder;
import org.jspecify.annotations.Nullable;

/**
 * Extracts table names with JSqlParser. No other class uses that library, so it loads only for a
 * policy with table rules.
 */
final class TableParser {
  private TableParser() {}

  /** The tables of an {@link StatementOutline}; none if it can't be parsed at a reasonable cost. */
  static Set<String> parse(String outline) {
    Finder finder = new Finder();
    try {
      for (Statement statement : statements(outline)) {
        finder.getTables(statement);
      }
    } catch (ParseException | RuntimeException | StackOverflowError e) {
      // The outline's limits keep the stack shallow, but the caller may have little of it left.
      // Whatever was found before the fault is still touched by the statement.
    }
    return Set.copyOf(finder.names);
  }

  /**
   * Parses an outline, or else the part before the syntax error. What the parser refuses is most
   * often a dialect's last clause, such as LOCK IN SHARE MODE.
   */
  private static List<Statement> statements(String outline) throws ParseException {
    BoundedParser parser = new BoundedParser(outline);
    try {
      return parser.Statements();
    } catch (ParseException e) {
      int understood = Math.min(parser.token.endColumn, outline.length());
      return new BoundedParser(outline.substring(0, understood)).Statements();
    }
  }

  /**
   * A parser that gives up after a number of steps. The library's own time limit needs a second
   * thread. The parser reads its configuration throughout its backtracking, so counting those reads
   * bounds the work deterministically.
   */
  private static final class BoundedParser extends CCJSqlParser {
    private static final int BASE_STEPS = 20_000;
    private static final int STEPS_FOR_EACH_CHARACTER = 10;

    private final int maxSteps;
    private int steps;

    BoundedParser(String outline) {
      super(new StringProvider(outline));
      maxSteps = BASE_STEPS + STEPS_FOR_EACH_CHARACTER * outline.length();
    }

    @Override
    public FeatureConfiguration getConfiguration() {
      if (++steps > maxSteps) {
        throw new IllegalStateException("Too much backtracking");
      }
      return super.getConfiguration();
    }
  }

  /**
   * Collects the table names of a statement. The library's own finder leaves out any table that
   * shares its name with an alias or a WITH query anywhere in the statement, which would hide
   * {@code t} in {@code WITH t AS (SELECT * FROM t) ...}.
   */
  private static final class Finder extends TablesNamesFinder<Void> {
    private final Set<String> names = new HashSet<>();
    private final List<String> queriesInScope = new ArrayList<>();

    @Override
    protected String extractTableName(Table table) {
      String name = normalize(table.getFullyQualifiedName());
      if (!queriesInScope.contains(name)) {
        add(table);
      }
      return name;
    }

    @Override
    public <S> @Nullable Void visit(WithItem<?> query, S context) {
      String name = normalize(query.getAliasName());
      if (query.isRecursive()) {
        queriesInScope.add(name);
      }
      super.visit(query, context);
      queriesInScope.add(name);
      return null;
    }

    @Override
    public <S> @Nullable Void visit(ParenthesedSelect select, S context) {
      int outside = queriesInScope.size();
      super.visit(select, context);
      queriesInScope.subList(outside, queriesInScope.size()).clear();
      return null;
    }

    @Override
    public <S> @Nullable Void visit(Insert insert, S context) {
      add(insert.getTable());
      return super.visit(insert, context);
    }

    @Override
    public <S> @Nullable Void visit(Update update, S context) {
      add(update.getTable());
      return super.visit(update, context);
    }

    @Override
    public <S> @Nullable Void visit(Delete delete, S context) {
      add(delete.getTable());
      return super.visit(delete, context);
    }

    @Override
    public <S> @Nullable Void visit(Merge merge, S context) {
      add(merge.getTable());
      return super.visit(merge, context);
    }

    @Override
    public <S> @Nullable Void visit(Truncate truncate, S context) {
      truncate.getTables().forEach(this::add);
      return null;
    }

    /** A long run of ORs is a tree as deep as it is long, so its left side is walked in a loop. */
    @Override
    public void visitBinaryExpression(BinaryExpression expression) {
      Expression left = expression;
      while (left instanceof BinaryExpression binary) {
        binary.getRightExpression().accept(this, null);
        left = binary.getLeftExpression();
      }
      left.accept(this, null);
    }

    private void add(Table table) {
      names.add(normalize(table.getName()));
      names.add(normalize(table.getFullyQualifiedName()));
    }

    private static String normalize(String name) {
      return name.replace("\"", "").toLowerCase(Locale.ROOT);
    }
  }
}
