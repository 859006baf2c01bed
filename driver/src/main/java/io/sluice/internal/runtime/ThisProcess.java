package io.sluice.internal.runtime;

import java.net.InetAddress;
import java.net.UnknownHostException;

/**
 * Holds the name that views show for this JVM. The host's name can be slow to find, so this
 * separate class puts that off until the first use.
 */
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
