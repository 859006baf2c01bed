package io.sluice.internal.runtime;

import java.net.InetAddress;
import java.net.UnknownHostException;

/** What views call this JVM. A class of its own, as the host's name can be slow to find. */
public final class ThisProcess {
  public static final String NAME = ProcessHandle.current().pid() + "@" + host();

  private ThisProcess() {}

  private static String host() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      return "localhost";
    }
  }
}
