package io.sluice.internal.runtime;

import io.sluice.internal.config.Hints;
import io.sluice.internal.policy.match.Request;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.sql.SqlFacts;
import io.sluice.internal.sql.lex.Dialect;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Builds and routes the requests of one connection's statements, from its user and settings, the
 * thread's scope and the SQL's comments.
 */
public final class Caller {
  private final Engine engine;
  private final Dialect dialect;
  private final SqlCache preparedSql;
  private final String user;
  private final Hints settings;

  /** The settings, with the source replaced if client info gives one. */
  private volatile Hints defaults;

  /** Most statements come with the same hints as the one before. */
  private @Nullable Origin last;

  /** The scope that was open when a data source handed the connection out. */
  private @Nullable Hints openingScope;

  private boolean hasWaited;

  public Caller(Engine engine, Dialect dialect, String user, Hints settings) {
    this(engine, dialect, engine.sqlCache(dialect), user, settings);
  }

  private Caller(
      Engine engine, Dialect dialect, SqlCache preparedSql, String user, Hints settings) {
    this.engine = engine;
    this.dialect = dialect;
    this.preparedSql = preparedSql;
    this.user = user;
    this.settings = settings;
    defaults = settings;
  }

  /** Returns the same user and settings for another connection, under this thread's scope. */
  public Caller copy() {
    Caller copy = new Caller(engine, dialect, preparedSql, user, settings);
    Origin origin = origin();
    copy.last = origin;
    copy.openingScope = origin.scope;
    return copy;
  }

  /**
   * Returns a caller for the same user in another engine. The given hints override the settings.
   */
  public Caller with(Engine other, Hints stronger) {
    return new Caller(other, dialect, user, stronger.over(settings));
  }

  public Engine engine() {
    return engine;
  }

  public Dialect dialect() {
    return dialect;
  }

  public String user() {
    return user;
  }

  /** Sets the source. Null or an empty name goes back to the source in the settings. */
  public void setApplicationName(@Nullable String name) {
    defaults =
        name == null || name.isEmpty()
            ? settings
            : new Hints(name, null, null, null, Map.of()).over(settings);
  }

  /** Reads SQL that is likely to come again. */
  public SqlFacts prepare(@Nullable String sql) {
    return preparedSql.get(sql);
  }

  /** Reads SQL that is likely to be new, where a look-up would cost as much as reading it. */
  public SqlFacts scan(@Nullable String sql) {
    return SqlFacts.of(sql, dialect);
  }

  /** Returns who a statement is for, if the current thread runs it now. */
  @SuppressWarnings("ReferenceEquality") // A miss only costs a look-up.
  public Origin origin() {
    Hints current = ScopeFrame.currentHints();
    Hints scope = current == null ? openingScope : current;
    Hints own = defaults;
    Origin known = last;
    if (known == null || known.defaults != own || known.scope != scope) {
      known = new Origin(own, scope);
      last = known;
    }
    return known;
  }

  /**
   * The hints that applied when a statement was made. It keeps all of their tags, so any thread can
   * route the statement again under a later policy that reads more of them.
   */
  public final class Origin {
    private final Hints defaults;
    private final @Nullable Hints scope;
    private Router.@Nullable Choice choice;

    private Origin(Hints defaults, @Nullable Hints scope) {
      this.defaults = defaults;
      this.scope = scope;
    }

    /** Returns a statement's chain under the policy that is now in force. */
    public Chain chain(SqlFacts sql) throws Refusal {
      Router router = engine.router();
      if (sql.hasHints() || (router.readsTags() && sql.hasComments())) {
        return choice(router, Hints.ofComments(sql.pairs()).over(hints())).chain(sql);
      }
      return choice(router).chain(sql);
    }

    /** Returns true the first time that one of the connection's statements has to wait. */
    public boolean noteFirstWait() {
      boolean first = !hasWaited;
      hasWaited = true;
      return first;
    }

    public Engine engine() {
      return engine;
    }

    /** Returns the chain where there is no SQL to go by. */
    public Chain chain() throws Refusal {
      return choice(engine.router()).chain();
    }

    /** Returns a statement's request with all its tags, also those that no rule reads. */
    public Request request(SqlFacts sql) throws Refusal {
      return hints().request(user, dialect, sql);
    }

    private Router.Choice choice(Router router) throws Refusal {
      Router.Choice known = choice;
      if (known == null || !known.isFrom(router)) {
        known = choice(router, hints());
        choice = known;
      }
      return known;
    }

    private Router.Choice choice(Router router, Hints hints) throws Refusal {
      return router.choice(hints.request(user, dialect, router.policy().tagNames()));
    }

    private Hints hints() {
      Hints own = openingScope == null ? defaults : openingScope.over(defaults);
      return scope == null ? own : scope.over(own);
    }
  }
}
