package io.sluice.cli.live;

import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import io.sluice.internal.admin.AdminFacade;
import io.sluice.internal.support.Spelling;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.management.JMException;
import javax.management.MBeanException;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;
import org.jspecify.annotations.Nullable;

/** Queues in another JVM on this machine, reached through its JMX bean as JConsole would. */
public final class JvmTarget implements Target {
  /** Deserializes only the JDK's classes, since root may be watching a JVM that it cannot trust. */
  private static final String JDK_ONLY =
      "java.base/*;java.rmi/*;java.management/*;java.management.rmi/*;!*";

  private final long pid;
  private final JMXConnector connector;
  private final ObjectName bean;

  private JvmTarget(long pid, JMXConnector connector, ObjectName bean) {
    this.pid = pid;
    this.connector = connector;
    this.bean = bean;
  }

  /**
   * Connects to the JVM, and starts its local JMX agent if need be.
   *
   * @param name of the set of queues; not needed where the JVM has only one
   */
  @SuppressWarnings("BanJNDI") // The address is a local JVM's, and what it sends is filtered.
  public static JvmTarget attach(long pid, @Nullable String name) throws SQLException {
    // Attaching sends SIGQUIT, which would end any process but a JVM.
    if (VirtualMachine.list().stream().noneMatch(jvm -> jvm.id().equals(Long.toString(pid)))) {
      throw new SQLException(
          "process " + pid + " is not a JVM of this user. Run as the JVM's user; jps lists them.");
    }
    if (ObjectInputFilter.Config.getSerialFilter() == null) {
      ObjectInputFilter.Config.setSerialFilter(ObjectInputFilter.Config.createFilter(JDK_ONLY));
    }
    try {
      VirtualMachine jvm = VirtualMachine.attach(Long.toString(pid));
      String address;
      try {
        address = jvm.startLocalManagementAgent();
      } finally {
        jvm.detach();
      }
      JMXConnector connector = JMXConnectorFactory.connect(new JMXServiceURL(address));
      return new JvmTarget(pid, connector, find(pid, connector, name));
    } catch (AttachNotSupportedException | IOException | JMException e) {
      throw new SQLException("can't attach to process " + pid + ": " + e.getMessage(), e);
    }
  }

  private static ObjectName find(long pid, JMXConnector connector, @Nullable String name)
      throws IOException, JMException, SQLException {
    Map<String, ObjectName> beans = new TreeMap<>();
    var pattern = new ObjectName("io.sluice:type=Sluice,name=*");
    for (ObjectName bean : connector.getMBeanServerConnection().queryNames(pattern, null)) {
      beans.put(nameOf(bean), bean);
    }
    ObjectName found =
        name != null
            ? beans.get(name)
            : beans.size() == 1 ? beans.values().iterator().next() : null;
    if (found != null) {
      return found;
    }
    connector.close();
    throw new SQLException(
        beans.isEmpty()
            ? "process "
                + pid
                + " has no queues now. They are there from its first Sluice connection until a minute after its last."
            : "give --name with one of the sets of queues in process "
                + pid
                + ":\n  "
                + String.join("\n  ", beans.keySet().stream().map(Spelling::visible).toList()));
  }

  private static String nameOf(ObjectName bean) {
    return ObjectName.unquote(bean.getKeyProperty("name"));
  }

  @Override
  public String name() {
    return nameOf(bean) + ", in process " + pid;
  }

  @Override
  public List<Row> run(String statement) throws SQLException {
    try {
      Object reply =
          connector
              .getMBeanServerConnection()
              .invoke(
                  bean, "execute", new Object[] {statement}, new String[] {String.class.getName()});
      return Row.listOf(AdminFacade.readJmxTable((CompositeData) reply));
    } catch (MBeanException refused) {
      throw new SQLException(refused.getMessage(), refused);
    } catch (JMException e) {
      throw new SQLException("Process " + pid + " has no connection through these queues now.", e);
    } catch (IOException e) {
      throw new SQLException("Process " + pid + " does not answer. Has it ended?", e);
    }
  }

  @Override
  public void close() {
    try {
      connector.close();
    } catch (IOException e) {
      // The process has ended, and nothing is left to close.
    }
  }
}
