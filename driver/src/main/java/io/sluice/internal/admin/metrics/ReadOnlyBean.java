package io.sluice.internal.admin.metrics;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanException;
import javax.management.MBeanInfo;
import javax.management.MBeanOperationInfo;
import javax.management.MBeanRegistration;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.ReflectionException;

/** A JMX bean with read-only attributes, each of which gets its value from a supplier. */
class ReadOnlyBean implements DynamicMBean, MBeanRegistration {
  private final String description;
  private final MBeanOperationInfo[] operations;
  private final List<MBeanAttributeInfo> attributes = new ArrayList<>();
  private final Map<String, Supplier<?>> values = new HashMap<>();

  private volatile boolean registered;
  private volatile Runnable onLost = () -> {};

  ReadOnlyBean(String description, MBeanOperationInfo... operations) {
    this.description = description;
    this.operations = operations;
  }

  /** Adds an attribute. Call this before the bean is registered. */
  final void attribute(String name, Class<?> type, String meaning, Supplier<?> value) {
    attributes.add(new MBeanAttributeInfo(name, type.getName(), meaning, true, false, false));
    values.put(name, value);
  }

  final void attribute(Metric<?> metric, Supplier<Number> value) {
    StringBuilder name = new StringBuilder();
    for (String word : metric.name().split("_", -1)) {
      name.append(Character.toUpperCase(word.charAt(0))).append(word, 1, word.length());
    }
    attribute(
        name.toString(), metric.isTime() ? Double.class : Long.class, metric.description(), value);
  }

  final boolean isRegistered() {
    return registered;
  }

  /** Sets what runs when the bean is unregistered. */
  final void onLost(Runnable action) {
    onLost = action;
  }

  @Override
  public ObjectName preRegister(MBeanServer server, ObjectName name) {
    return name;
  }

  @Override
  public void postRegister(Boolean succeeded) {
    registered = succeeded;
  }

  @Override
  public void preDeregister() {}

  @Override
  public void postDeregister() {
    registered = false;
    onLost.run();
  }

  @Override
  public Object getAttribute(String name) throws AttributeNotFoundException {
    Supplier<?> value = values.get(name);
    if (value == null) {
      throw new AttributeNotFoundException(name);
    }
    return value.get();
  }

  @Override
  public AttributeList getAttributes(String[] names) {
    AttributeList found = new AttributeList();
    for (String name : names) {
      Supplier<?> value = values.get(name);
      if (value != null) {
        found.add(new Attribute(name, value.get()));
      }
    }
    return found;
  }

  @Override
  public void setAttribute(Attribute attribute) throws AttributeNotFoundException {
    throw new AttributeNotFoundException(attribute.getName() + " can't be set.");
  }

  @Override
  public AttributeList setAttributes(AttributeList ignored) {
    return new AttributeList();
  }

  @Override
  public Object invoke(String operation, Object[] arguments, String[] signature)
      throws MBeanException, ReflectionException {
    throw new ReflectionException(new NoSuchMethodException(operation));
  }

  @Override
  public MBeanInfo getMBeanInfo() {
    MBeanAttributeInfo[] all = attributes.toArray(new MBeanAttributeInfo[0]);
    return new MBeanInfo(getClass().getName(), description, all, null, operations, null);
  }
}
