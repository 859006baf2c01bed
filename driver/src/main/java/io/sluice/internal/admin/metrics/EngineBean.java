package io.sluice.internal.admin.metrics;

import io.sluice.internal.admin.command.Command;
import io.sluice.internal.admin.command.CommandException;
import io.sluice.internal.config.Hints;
import io.sluice.internal.queue.Refusal;
import io.sluice.internal.runtime.Caller;
import io.sluice.internal.runtime.Engine;
import io.sluice.internal.runtime.Operator;
import io.sluice.internal.sql.lex.Dialect;
import java.util.Map;
import javax.management.MBeanException;
import javax.management.MBeanOperationInfo;
import javax.management.MBeanParameterInfo;
import javax.management.ReflectionException;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.OpenDataException;

/**
 * The JMX bean of one engine. Its {@code execute} operation runs any command as an admin, since
 * whoever may invoke JMX operations controls the JVM already.
 */
final class EngineBean extends ReadOnlyBean {
  private static final String EXECUTE = "execute";
  private static final String USER = "jmx";

  private final Engine engine;

  EngineBean(Engine engine) {
    super(
        "One set of Sluice's queues",
        new MBeanOperationInfo(
            EXECUTE,
            "Runs a SLUICE statement as an admin",
            new MBeanParameterInfo[] {
              new MBeanParameterInfo("statement", String.class.getName(), "SLUICE SHOW QUEUES, ...")
            },
            CompositeData.class.getName(),
            MBeanOperationInfo.ACTION_INFO));
    this.engine = engine;
    attribute("Name", String.class, "The name of the set", engine::name);
    for (Metric<Engine> metric : Metric.OF_ENGINE) {
      attribute(metric, () -> metric.value().apply(engine));
    }
  }

  @Override
  public Object invoke(String operation, Object[] arguments, String[] signature)
      throws MBeanException, ReflectionException {
    if (!EXECUTE.equals(operation)
        || arguments == null
        || arguments.length != 1
        || !(arguments[0] instanceof String text)) {
      return super.invoke(operation, arguments, signature);
    }
    Hints none = new Hints(null, null, null, null, Map.of());
    Caller caller = new Caller(engine, Dialect.GENERIC, USER, none);
    try {
      Operator admin = new Operator(USER, false, true);
      return OpenDataTables.write(Command.parse(caller.scan(text)).runAs(admin, caller));
    } catch (CommandException | Refusal | OpenDataException e) {
      // Leave out the cause, because the JMX client may not have Sluice's classes.
      throw new MBeanException(new IllegalArgumentException(e.getMessage()), e.getMessage());
    }
  }
}
