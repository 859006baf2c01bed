package io.sluice.internal.jdbc;

import io.sluice.internal.runtime.Caller;
import io.sluice.internal.runtime.Engine;
import java.lang.ref.Reference;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A pool's connection, for one borrower. It goes back with nothing of that borrower's on it. */
public final class BorrowedConnection extends SluiceConnection {
  /** The engine frees the slots when this is collected. */
  private final Object owner;

  /** The wrapper inside the pool, if the pool's URL goes through Sluice too. */
  private final @Nullable SluiceConnection inner;

  private final AtomicBoolean returned = new AtomicBoolean();
  private volatile @Nullable String warning;

  BorrowedConnection(
      Connection real,
      Caller caller,
      Engine.Member member,
      Object owner,
      @Nullable String warning) {
    super(real, caller, member);
    this.owner = owner;
    this.warning = warning;
    inner = sluiceInside(real);
    if (inner != null) {
      inner.setGovernedOutside(true);
      inner.applicationName().mark();
    }
  }

  static @Nullable SluiceConnection sluiceInside(Connection pooled) {
    try {
      return pooled.isWrapperFor(SluiceConnection.class)
          ? pooled.unwrap(SluiceConnection.class)
          : null;
    } catch (SQLException unsupported) {
      // Some drivers can't answer, but Sluice would have.
      return null;
    }
  }

  /** The request began with the borrowing, whose source is the one to go back to. */
  @Override
  public void beginRequest() throws SQLException {
    if (inner == null) {
      real.beginRequest();
    }
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    SQLWarning others = real.getWarnings();
    String text = warning;
    return text == null ? others : Refusals.warning(text, others);
  }

  @Override
  public void clearWarnings() throws SQLException {
    real.clearWarnings();
    warning = null;
  }

  /** The pool gets its connection before the next waiter gets the slot. */
  @Override
  public void close() throws SQLException {
    // After the first time, what is inside belongs to the next borrower.
    if (returned.getAndSet(true)) {
      return;
    }
    session().cancelWaits("its connection was closed");
    try (real) {
      if (inner != null) {
        inner.setGovernedOutside(false);
      }
      if (!real.isClosed()) {
        (inner == null ? this : inner).applicationName().reset();
      }
    } finally {
      member().close();
      Reference.reachabilityFence(owner);
    }
  }
}
