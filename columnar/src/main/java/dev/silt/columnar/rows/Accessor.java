package dev.silt.columnar.rows;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * Calls one getter on many objects, without boxing primitives. It uses method handles because they work for classes of
 * any class loader, which generated lambdas do not. {@link AccessorLoops} lets the JIT compiler inline them.
 */
public final class Accessor {
    private final MethodHandle getter;
    private final Class<?> result;
    private final String description;

    // Each is created on first use. In a race two threads may each create one, which is harmless.
    private @Nullable ComponentReader ofObjects;
    private @Nullable ComponentReader ofBits;

    /** {@code description} names the getter in error messages. */
    public Accessor(MethodHandle getter, String description) {
        this.getter = getter;
        this.description = description;
        result = getter.type().returnType();
    }

    /** Whether {@link #bits} gives values that a column of this kind can hold as they are. */
    public boolean hasBitsOf(Kind kind) {
        return switch (kind) {
            case BOOLEAN -> result == boolean.class;
            case BYTE -> result == byte.class;
            case SHORT -> result == short.class;
            case INT -> result == int.class;
            case LONG -> result == long.class || result == int.class;
            case FLOAT -> result == float.class;
            case DOUBLE -> result == float.class || result == double.class;
            default -> false;
        };
    }

    /** Returns the getter's primitive results as {@link LongVector} stores them, with 0 for a null row. */
    public long[] bits(@Nullable Object[] rows, int size) {
        ComponentReader reader = ofBits;
        if (reader == null) {
            reader = reader(result == float.class || result == double.class ? double.class : long.class);
            ofBits = reader;
        }
        long[] bits = new long[size];
        try {
            reader.bits(rows, size, bits);
        } catch (Throwable e) {
            throw failed(e);
        }
        return bits;
    }

    /** Fills {@code into} with the getter's results, with null for a null row. */
    public void objects(@Nullable Object[] rows, int size, @Nullable Object[] into) {
        ComponentReader reader = objectReader();
        try {
            reader.objects(rows, size, into);
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    public @Nullable Object get(Object row) {
        ComponentReader reader = objectReader();
        try {
            return reader.get(row);
        } catch (Throwable e) {
            throw failed(e);
        }
    }

    private ComponentReader objectReader() {
        ComponentReader reader = ofObjects;
        if (reader == null) {
            reader = reader(Object.class);
            ofObjects = reader;
        }
        return reader;
    }

    private ComponentReader reader(Class<?> returned) {
        MethodHandle typed = MethodHandles.explicitCastArguments(getter, MethodType.methodType(returned, Object.class));
        try (InputStream code = AccessorLoops.class.getResourceAsStream("AccessorLoops.class")) {
            return (ComponentReader) MethodHandles.lookup()
                    .defineHiddenClassWithClassData(code.readAllBytes(), typed, true)
                    .lookupClass()
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException("Could not load AccessorLoops.", e);
        }
    }

    private SiltException failed(Throwable cause) {
        if (cause instanceof Error error) {
            throw error;
        }
        return new BadInputException("The accessor " + description + " threw " + cause + ".", cause);
    }
}
