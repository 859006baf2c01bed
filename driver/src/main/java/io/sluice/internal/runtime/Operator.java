package io.sluice.internal.runtime;

import io.sluice.internal.policy.match.Request;
import io.sluice.internal.support.Spelling;

/**
 * The user who runs a {@code SLUICE} statement, and what that user may see and do.
 *
 * @param userFolds whether this user's database ignores the case of user names
 */
public record Operator(String user, boolean userFolds, boolean admin) {
  public static Operator of(Caller caller) {
    boolean folds = caller.dialect().foldsUserNames();
    return new Operator(
        caller.user(), folds, caller.engine().policy().isAdmin(caller.user(), folds));
  }

  /** Returns whether this user may see the SQL of a statement, and cancel it. */
  public boolean controls(Request request) {
    return controls(request.user(), request.userFolds());
  }

  public boolean controls(String owner, boolean ownerFolds) {
    return admin
        || user.equals(owner)
        || (userFolds && ownerFolds && Spelling.fold(user).equals(Spelling.fold(owner)));
  }
}
