package dev.silt.columnar.rows;

import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * A template that {@link Accessor} defines as a new hidden class for each getter, with the getter's method handle as
 * its class data. That makes the handle a constant, which the JIT compiler needs in order to inline it.
 */
final class AccessorLoops implements ComponentReader {
    /** The getter, adapted to take an Object and to return a long, a double or an Object. */
    private static final MethodHandle ACCESSOR = accessor();

    private static final boolean FLOATING = ACCESSOR.type().returnType() == double.class;

    private static MethodHandle accessor() {
        try {
            return MethodHandles.classData(MethodHandles.lookup(), ConstantDescs.DEFAULT_NAME, MethodHandle.class);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public @Nullable Object get(Object record) throws Throwable {
        return (Object) ACCESSOR.invokeExact(record);
    }

    @Override
    public void objects(@Nullable Object[] records, int size, @Nullable Object[] into) throws Throwable {
        for (int i = 0; i < size; i++) {
            Object record = records[i];
            into[i] = record == null ? null : get(record);
        }
    }

    @Override
    public void bits(@Nullable Object[] records, int size, long[] into) throws Throwable {
        for (int i = 0; i < size; i++) {
            Object record = records[i];
            into[i] = record == null ? 0 : bits(record);
        }
    }

    private static long bits(Object record) throws Throwable {
        return FLOATING
                ? Double.doubleToRawLongBits((double) ACCESSOR.invokeExact(record))
                : (long) ACCESSOR.invokeExact(record);
    }
}
