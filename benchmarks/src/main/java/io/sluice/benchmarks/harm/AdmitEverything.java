package io.sluice.benchmarks.harm;

import io.sluice.internal.session.Session;
import java.util.function.Consumer;

/** No admission control: every statement starts at once, as on the bare driver. */
final class AdmitEverything implements AdmissionControl, AdmissionControl.Session {
  @Override
  public Session connect() {
    return this;
  }

  @Override
  public void tick() {}

  @Override
  public String describe() {
    return "";
  }

  @Override
  public void request(Sql sql, Runnable admitted, Consumer<String> refused) {
    admitted.run();
  }

  @Override
  public void commitStarted() {}

  @Override
  public void callEnded() {}

  @Override
  public void released() {}
}
