package io.sluice.internal.runtime;

import io.sluice.SluiceListener;
import io.sluice.internal.session.Notice;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a policy that is not enforced would have done, and to whom. Guarded by the lock. */
public final class DryRun {
  static final int MAX_FINDINGS = 1000;

  /**
   * Statements that would have met the same fate.
   *
   * @param cause null for all that came after {@link #MAX_FINDINGS} others
   * @param example the first of them, masked; null if it is too long to mask under the lock
   */
  public record Finding(
      SluiceListener.Kind kind, @Nullable Cause cause, long statements, @Nullable String example) {}

  /** A template, and no instance, so that tenants can't crowd out all other findings. */
  public record Cause(
      String template,
      String detail,
      String user,
      boolean userFolds,
      String source,
      String project) {}

  private record Key(SluiceListener.Kind kind, @Nullable Cause cause) {}

  private static final class Tally {
    long statements;
    @Nullable String example;
  }

  private final Map<Key, Tally> tallies = new LinkedHashMap<>();

  DryRun() {}

  void add(Notice notice) {
    var request = notice.request();
    Key key =
        new Key(
            notice.kind(),
            new Cause(
                notice.template(),
                notice.message(),
                request.user(),
                request.userFolds(),
                request.source(),
                request.project()));
    Tally tally = tallies.get(key);
    if (tally == null && tallies.size() >= MAX_FINDINGS) {
      tally = tallies.computeIfAbsent(new Key(notice.kind(), null), rest -> new Tally());
    } else if (tally == null) {
      tally = new Tally();
      tallies.put(key, tally);
      if (notice.sql().sql().length() <= SqlCache.MAX_LENGTH) {
        tally.example = notice.sql().masked(Operations.SQL_LENGTH);
      }
    }
    tally.statements++;
  }

  List<Finding> findings() {
    List<Finding> findings = new ArrayList<>();
    tallies.forEach(
        (key, tally) ->
            findings.add(new Finding(key.kind, key.cause, tally.statements, tally.example)));
    return findings;
  }
}
