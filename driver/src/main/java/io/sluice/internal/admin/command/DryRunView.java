package io.sluice.internal.admin.command;

import io.sluice.internal.runtime.DryRun.Cause;
import io.sluice.internal.runtime.DryRun.Finding;
import io.sluice.internal.runtime.Operator;
import java.util.Comparator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code SHOW DRY_RUN}. */
final class DryRunView {
  static final TableLayout<Row> LAYOUT =
      new TableLayout<Row>()
          .text("outcome", row -> row.finding.kind().name())
          .bigint("statements", row -> row.finding.statements())
          .text(
              "queue", row -> row.of(cause -> cause.template().isEmpty() ? null : cause.template()))
          .text("detail", row -> row.of(Cause::detail))
          .text("user", row -> row.of(Cause::user))
          .text("source", row -> row.of(Cause::source))
          .text("project", row -> row.of(Cause::project))
          .text(
              "sql",
              row ->
                  row.of(
                      cause ->
                          row.by.controls(cause.user(), cause.userFolds())
                              ? row.finding.example()
                              : null));

  record Row(Finding finding, Operator by) {
    @Nullable String of(Function<Cause, @Nullable String> part) {
      Cause cause = finding.cause();
      return cause == null ? null : part.apply(cause);
    }
  }

  private DryRunView() {}

  static Table show(Invocation run) {
    return LAYOUT.of(
        run.engine().operations().findings().stream()
            .sorted(Comparator.comparingLong(Finding::statements).reversed())
            .map(finding -> new Row(finding, run.operator()))
            .toList());
  }
}
