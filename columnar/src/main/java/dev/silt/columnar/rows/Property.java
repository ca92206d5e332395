package dev.silt.columnar.rows;

import dev.silt.columnar.DeltaColumn;
import dev.silt.columnar.Limits;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** A record's component, or a bean's field or getter, that is a column. */
final class Property extends RowField {
    final Declaration declaration;
    final Class<?> raw;
    final boolean required;
    private final Accessor accessor;

    /**
     * A property as its class declares it.
     *
     * @param reader its getter, or else its field
     * @param writer its setter, or else its field; null if it has neither
     */
    record Declaration(
            String javaName,
            Type type,
            @Nullable DeltaColumn annotation,
            AccessibleObject reader,
            @Nullable AccessibleObject writer) {
        boolean isIgnored() {
            return annotation != null && annotation.ignore();
        }

        String columnName() {
            return annotation == null || annotation.name().isEmpty() ? javaName : annotation.name();
        }
    }

    Property(Class<?> owner, Declaration declaration) throws IllegalAccessException {
        super(declaration.columnName(), fixedBytes(JavaTypes.raw(declaration.type()), 0));
        this.declaration = declaration;
        raw = JavaTypes.raw(declaration.type());
        required = declaration.annotation() != null && !declaration.annotation().nullable();
        declaration.reader().setAccessible(true);
        accessor = new Accessor(
                declaration.reader() instanceof Method getter
                        ? MethodHandles.lookup().unreflect(getter)
                        : MethodHandles.lookup().unreflectGetter((Field) declaration.reader()),
                declaration.javaName() + "() of " + owner.getName());
    }

    @Override
    protected @Nullable Object get(Object row) {
        Object value = accessor.get(row);
        if (required && RowFormats.plain(value, null) == null) {
            throw new BadValueException(0, "null is not allowed, since its @DeltaColumn says nullable = false");
        }
        return value;
    }

    @Override
    protected void objects(@Nullable Object[] rows, int size, @Nullable Object[] into) {
        if (required) {
            super.objects(rows, size, into);
        } else {
            accessor.objects(rows, size, into);
        }
    }

    @Override
    protected @Nullable Vector vector(DataType type, @Nullable Object[] rows, int size) {
        return accessor.hasBitsOf(Kind.of(type)) ? new LongVector(type, size, accessor.bits(rows, size), null) : null;
    }

    @Override
    protected long weigh(Object row, int depth) {
        Object value = accessor.get(row);
        return value instanceof String text ? text.length() : SizeEstimate.of(value, depth);
    }

    /** Returns the bytes that every value of a class takes in a batch, or {@link #UNBOUNDED} if that varies. */
    private static long fixedBytes(Class<?> type, int depth) {
        if (!type.isRecord() || depth > Limits.NESTING_DEPTH) {
            return type == String.class || type == byte[].class || JavaTypes.scalar(type) == null
                    ? UNBOUNDED
                    : Long.BYTES;
        }
        long bytes = 0;
        for (RecordComponent component : type.getRecordComponents()) {
            long part = fixedBytes(component.getType(), depth + 1);
            if (part == UNBOUNDED) {
                return UNBOUNDED;
            }
            bytes += part;
        }
        return bytes;
    }
}
