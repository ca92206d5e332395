package dev.silt.columnar;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Describes the column of a record's component, or of a field or getter of a class.
 *
 * <pre>{@code
 * record Order(
 *         @DeltaColumn(name = "order_id", nullable = false) String id,
 *         @DeltaColumn(precision = 12, scale = 2) BigDecimal total) {}
 * }</pre>
 *
 * <p>An annotation that makes no sense, such as a precision on a string, is an {@link InvalidCallException} when the
 * class is first written or read.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD, ElementType.METHOD})
public @interface DeltaColumn {
    /** The name of the column, for writing and reading. By default it is the Java name. */
    String name() default "";

    /**
     * The digits of a new DECIMAL column, from 1 to 38, for a {@code BigDecimal} or {@code BigInteger}, or for those in
     * a collection or a map's values. A column that the table already has keeps its type.
     */
    int precision() default 0;

    /** How many of the {@link #precision} digits come after the point. */
    int scale() default 0;

    /**
     * Whether the value may be null. If not, a null is a {@link BadRowException} in any write, and a new table's
     * top-level column is NOT NULL.
     */
    boolean nullable() default true;

    /** Whether to leave the property out. Reading then leaves it at its default. */
    boolean ignore() default false;
}
