package io.sluice.internal.jdbc;

import io.sluice.internal.config.Settings;
import io.sluice.internal.jdbc.JdbcExecution.Work;
import io.sluice.internal.policy.Policy;
import io.sluice.internal.policy.match.Rule;
import io.sluice.internal.queue.Chain;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.queue.Refusal.Reason;
import io.sluice.internal.runtime.Caller;
import io.sluice.internal.runtime.Engine;
import io.sluice.internal.runtime.ScopeFrame;
import io.sluice.internal.session.Execution;
import io.sluice.internal.session.Session;
import io.sluice.internal.sql.lex.Dialect;
import io.sluice.internal.support.BoundedCache;
import io.sluice.internal.support.Log;
import io.sluice.internal.support.Nanos;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Takes an admission, and then a connection from a pool. */
public final class Borrower {
  private static final long DEFAULT_WAIT = TimeUnit.SECONDS.toNanos(30);
  private static final int MAX_LOGINS = 1024;

  private final DataSource pool;
  private final Properties properties;

  /** Who the pool's connections are, by the user asked for; its own user is the empty key. */
  private final BoundedCache<Optional<String>, Caller> logins = new BoundedCache<>(MAX_LOGINS);

  private final AtomicReference<@Nullable Policy> warnedOf = new AtomicReference<>();
  private volatile boolean started;

  public Borrower(DataSource pool, Properties properties) {
    this.pool = pool;
    this.properties = Settings.copy(properties);
  }

  public Connection borrow() throws SQLException {
    return borrow(Optional.empty(), pool::getConnection);
  }

  public Connection borrow(@Nullable String user, @Nullable String password) throws SQLException {
    return borrow(
        Optional.of(Objects.requireNonNullElse(user, "")),
        () -> pool.getConnection(user, password));
  }

  private Connection borrow(Optional<String> login, Work<Connection> take) throws SQLException {
    try {
      Caller caller = caller(login, take).copy();
      caller.engine().catchUp();
      boolean admitsConnections = admitsConnections(caller.engine().policy());
      // Stands in for the wrapper, which can't exist yet, as that whose collection frees the slots.
      Object owner = new Object();
      Engine.Member member = caller.engine().join(owner, true);
      Connection real = null;
      try {
        String warning = admitsConnections ? admit(member.session(), caller) : null;
        real = take.run();
        if (!real.getAutoCommit()) {
          member.session().setAutoCommit(false);
        }
        return new BorrowedConnection(real, caller, member, owner, warning);
      } catch (Refusal | SQLException | RuntimeException | Error e) {
        try (Connection taken = real) {
          throw e;
        } finally {
          member.close();
        }
      }
    } catch (Refusal refusal) {
      throw Refusals.toSql(refusal);
    }
  }

  /**
   * The call ends before the borrowing, so the admission counts as idle while the pool is empty. It
   * can then be taken back for a waiter that has one of the pool's connections.
   *
   * @return what the caller should know of its admission, if anything
   */
  private static @Nullable String admit(Session session, Caller caller) throws Refusal {
    Execution call = new Borrowing(session, caller, caller.origin());
    session.begin(call);
    session.keep(call);
    call.checkNotStopped();
    return session.warning(call);
  }

  /** A policy that stops fitting while the application runs must neither stop it nor lapse. */
  private boolean admitsConnections(Policy policy) throws Refusal {
    Rule rule = policy.ruleThatQueuesBySql();
    if (rule == null) {
      if (!started) {
        started = true;
      }
      return true;
    }
    String fault =
        ("%s of %s chooses queues by the SQL, which SluiceDataSource doesn't know when it hands out"
                + " a connection. Match on a scope's source or tags instead, or use a jdbc:sluice:"
                + " URL and no SluiceDataSource.")
            .formatted(rule, policy.name());
    if (!started) {
      throw new Refusal(Reason.INVALID_CONFIG, fault);
    }
    if (!policy.equals(warnedOf.getAndSet(policy))) {
      Log.warn(
          "Statements now wait while they hold a pooled connection, and the next start will fail: "
              + fault);
    }
    return false;
  }

  /**
   * Only a connection can tell the user and the database, so the first call borrows one for a
   * moment. Threads that race each do so: behind a lock, they would wait out a dead pool in turn.
   */
  private Caller caller(Optional<String> login, Work<Connection> take)
      throws SQLException, Refusal {
    Caller caller = logins.get(login);
    if (caller == null) {
      Settings given = Settings.ofOnly(properties);
      try (Connection sample = take.run()) {
        caller = identify(sample, given);
      }
      logins.put(login, caller, 1);
    }
    return caller;
  }

  private Caller identify(Connection sample, Settings given) throws SQLException, Refusal {
    SluiceConnection inner = BorrowedConnection.sluiceInside(sample);
    if (inner instanceof BorrowedConnection) {
      throw new Refusal(
          Reason.INVALID_CONFIG, "one SluiceDataSource stands in front of another. Remove one.");
    }
    String url = Objects.requireNonNullElse(sample.getMetaData().getURL(), "");
    if (inner == null) {
      Settings settings = new Settings(url, properties);
      Dialect dialect = Dialect.of(url);
      String user = Connector.databaseUser(sample, dialect);
      return new Caller(Connector.engine(settings), dialect, user, settings.defaults());
    }
    Engine engine = inner.caller().engine();
    if (given.choosesQueues()) {
      Properties both = Settings.copy(Objects.requireNonNull(inner.settings()));
      both.putAll(given.ours());
      engine = Connector.engine(new Settings(url, both));
    }
    return inner.caller().with(engine, given.defaults());
  }

  /** The wait for a whole connection's admission. */
  private static final class Borrowing extends Execution {
    private final Caller.Origin origin;

    Borrowing(Session session, Caller caller, Caller.Origin origin) throws Refusal {
      super(session, caller.prepare(""), origin.chain());
      this.origin = origin;
    }

    @Override
    public Chain route() throws Refusal {
      return origin.chain();
    }

    @Override
    protected void cancelInDatabase() {
      // Nothing of it reaches the database.
    }

    @Override
    protected long timeout() {
      return Objects.requireNonNull(chain()).route().queueTimeout() == null
          ? DEFAULT_WAIT
          : Nanos.FOREVER;
    }

    @Override
    protected String timeoutOption() {
      return "the rule's queueTimeout (unset, it is 30s for SluiceDataSource)";
    }

    @Override
    protected List<Thread> parentThreads() {
      return ScopeFrame.parentThreads();
    }
  }
}
