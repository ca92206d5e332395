package dev.silt.columnar;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Sets how a record component, or a field or getter of a class, maps to a column.
 *
 * <pre>{@code
 * record Order(
 *         @DeltaColumn(name = "order_id", nullable = false) String id,
 *         @DeltaColumn(precision = 12, scale = 2) BigDecimal total) {}
 * }</pre>
 *
 * <p>An invalid annotation, such as a precision on a string, is an {@link InvalidCallException} when the
 * class is first written or read.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD, ElementType.METHOD})
public @interface DeltaColumn {
    /** The name of the column, for writing and reading. By default it is the Java name. */
    String name() default "";

    /**
     * The precision of a new DECIMAL column, from 1 to 38, for a {@code BigDecimal} or {@code BigInteger}, or for those
     * in a collection or a map's values. By default a {@code BigDecimal} gets DECIMAL(38,18) and a {@code BigInteger}
     * DECIMAL(38,0). A column that the table already has keeps its type.
     */
    int precision() default 0;

    /** How many of the {@link #precision} digits come after the point. The default is 0. */
    int scale() default 0;

    /**
     * Whether the value may be null, as it may by default. If false, a null is a {@link BadRowException} in any write,
     * and a new table's top-level column is NOT NULL.
     */
    boolean nullable() default true;

    /** Whether to skip the property when writing and reading. Reading then leaves it at its default value. */
    boolean ignore() default false;
}
