package io.sluice.internal.runtime;

import io.sluice.SluiceListener;
import io.sluice.internal.policy.match.Request;
import io.sluice.internal.session.StatementEvent;
import io.sluice.internal.sql.SqlFacts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Counts the statements that a policy with {@code enforce} off would have delayed, refused or
 * stopped. Guarded by the scheduler's lock.
 */
public final class DryRun {
  private static final int MAX_FINDINGS = 1000;

  /**
   * The statements that would have had the same outcome for the same cause.
   *
   * @param cause null for all that came after {@link #MAX_FINDINGS} other findings
   * @param first the first of them, or null if it is too long to keep
   */
  public record Finding(
      SluiceListener.Kind kind, @Nullable Cause cause, long statements, @Nullable SqlFacts first) {
    public @Nullable String example() {
      return first == null ? null : first.masked(Operations.SQL_LENGTH);
    }
  }

  /** A cause names a template and no instance, so that tenants can't crowd out other findings. */
  public record Cause(
      String template,
      String detail,
      String user,
      boolean userFolds,
      String source,
      String project) {}

  private final Map<List<Object>, Finding> findings = new LinkedHashMap<>();

  DryRun() {}

  void add(StatementEvent event) {
    SluiceListener.Kind kind = event.kind();
    if (kind != SluiceListener.Kind.WOULD_WAIT
        && kind != SluiceListener.Kind.WOULD_REFUSE
        && kind != SluiceListener.Kind.WOULD_STOP) {
      return;
    }
    Request request = event.request();
    Cause cause =
        new Cause(
            event.template(),
            event.message().get(),
            request.user(),
            request.userFolds(),
            request.source(),
            request.project());
    List<Object> key =
        List.of(kind, cause.template, cause.detail, cause.user, cause.source, cause.project);
    if (findings.size() >= MAX_FINDINGS && !findings.containsKey(key)) {
      key = List.of(kind);
      cause = null;
    }
    boolean kept = cause != null && event.sql().sql().length() <= SqlCache.MAX_LENGTH;
    findings.merge(
        key,
        new Finding(kind, cause, 1, kept ? event.sql() : null),
        (old, next) -> new Finding(kind, old.cause, old.statements + 1, old.first));
  }

  List<Finding> findings() {
    return List.copyOf(findings.values());
  }

  void clear() {
    findings.clear();
  }
}
