package io.sluice.internal.runtime;

import io.sluice.internal.config.Hints;
import io.sluice.internal.policy.match.Request;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.sql.SqlFacts;
import io.sluice.internal.sql.lex.Dialect;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Who uses one connection. Puts each statement's request together, and finds its chain. */
public final class Caller {
  private final Engine engine;
  private final Dialect dialect;
  private final SqlCache preparedSql;
  private final String user;
  private final Hints settings;

  /** The settings, under the source that client info gives. */
  private volatile Hints defaults;

  /** Most statements come with the same hints as the one before. */
  private @Nullable Last last;

  private record Last(Router router, Hints defaults, @Nullable Hints scope, Router.Choice choice) {}

  public Caller(Engine engine, Dialect dialect, String user, Hints settings) {
    this.engine = engine;
    this.dialect = dialect;
    this.user = user;
    this.settings = settings;
    preparedSql = engine.sqlCache(dialect);
    defaults = settings;
  }

  private Caller(Caller original) {
    engine = original.engine;
    dialect = original.dialect;
    user = original.user;
    settings = original.settings;
    preparedSql = original.preparedSql;
    defaults = settings;
    last = original.last;
  }

  /** The same user and settings, for another connection, with this thread's route remembered. */
  public Caller copy() throws Refusal {
    choice(engine.router());
    return new Caller(this);
  }

  /** The same user in other queues, with stronger settings over these. */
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

  /** Null or empty goes back to the settings' source. */
  public void setApplicationName(@Nullable String name) {
    defaults =
        name == null || name.isEmpty()
            ? settings
            : new Hints(name, null, null, null, Map.of()).over(settings);
  }

  /** For SQL that is likely to come again. */
  public SqlFacts prepare(@Nullable String sql) {
    return preparedSql.get(sql);
  }

  /** For SQL that is likely to be new, where a look-up would cost as much as reading it. */
  public SqlFacts scan(@Nullable String sql) {
    return SqlFacts.of(sql, dialect);
  }

  /** The chain for a whole connection, whose SQL is not known. */
  public Chain chain() throws Refusal {
    return choice(engine.router()).chain();
  }

  public Chain chain(SqlFacts sql) throws Refusal {
    Router router = engine.router();
    if (sql.hasHints() || (router.readsTags && sql.hasComments())) {
      Hints hints = Hints.ofComments(sql.pairs()).over(scoped());
      return router.choice(hints.request(user, dialect, router.policy.tagNames())).chain(sql);
    }
    return choice(router).chain(sql);
  }

  /** The statement's request with all its tags, also those that no rule reads. */
  public Request request(SqlFacts sql) throws Refusal {
    return scoped().request(user, dialect, sql);
  }

  @SuppressWarnings("ReferenceEquality") // A miss only costs a look-up.
  private Router.Choice choice(Router router) throws Refusal {
    Hints scope = ScopeFrame.currentHints();
    Hints own = defaults;
    Last known = last;
    if (known == null || known.router != router || known.defaults != own || known.scope != scope) {
      Hints hints = scope == null ? own : scope.over(own);
      Request request = hints.request(user, dialect, router.policy.tagNames());
      known = new Last(router, own, scope, router.choice(request));
      last = known;
    }
    return known.choice;
  }

  private Hints scoped() {
    Hints scope = ScopeFrame.currentHints();
    return scope == null ? defaults : scope.over(defaults);
  }
}
