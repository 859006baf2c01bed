package io.sluice.internal.admin.command;

import java.sql.JDBCType;

/** One column of a {@link Table}. */
public record Column(String name, Type type) {
  /** The few types that every SQL client can display. */
  public enum Type {
    TEXT(JDBCType.VARCHAR, String.class),
    INTEGER(JDBCType.INTEGER, Integer.class),
    BIGINT(JDBCType.BIGINT, Long.class),
    DOUBLE(JDBCType.DOUBLE, Double.class),
    BOOLEAN(JDBCType.BOOLEAN, Boolean.class);

    private final JDBCType jdbcType;
    private final Class<?> javaType;

    Type(JDBCType jdbcType, Class<?> javaType) {
      this.jdbcType = jdbcType;
      this.javaType = javaType;
    }

    public JDBCType jdbcType() {
      return jdbcType;
    }

    public Class<?> javaType() {
      return javaType;
    }
  }
}
