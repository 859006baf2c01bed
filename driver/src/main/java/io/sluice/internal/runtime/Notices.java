package io.sluice.internal.runtime;

import io.sluice.internal.session.Notice;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes one engine's notices to the listeners and the dry run's findings, under the lock. */
final class Notices implements Consumer<Notice> {
  private final String name;
  private @Nullable DryRun dryRun;

  Notices(String name) {
    this.name = name;
  }

  @Override
  public void accept(Notice notice) {
    switch (notice.kind()) {
      case WOULD_WAIT, WOULD_REFUSE, WOULD_STOP -> {
        dryRun = dryRun == null ? new DryRun() : dryRun;
        dryRun.add(notice);
      }
      default -> {}
    }
    Listeners.tell(notice.kind(), name, notice.message(), notice);
  }

  List<DryRun.Finding> findings() {
    return dryRun == null ? List.of() : dryRun.findings();
  }

  void forgetFindings() {
    dryRun = null;
  }
}
