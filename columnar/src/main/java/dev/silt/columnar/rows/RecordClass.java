package dev.silt.columnar.rows;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.Limits;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.vector.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Unboxed access to one record class. Method handles serve records of any class loader, which generated lambdas would
 * not, and the JVM compiles each one that gets hot.
 */
final class RecordClass {
    private static final ClassValue<RecordClass> CACHE = new ClassValue<>() {
        @Override
        protected RecordClass computeValue(Class<?> type) {
            return new RecordClass(type);
        }
    };

    private static final long UNBOUNDED = -1;

    final Class<?> type;
    final long leastBytes;
    final List<String> names;
    final List<Component> components;

    /** The components whose values have no fixed size. */
    final Component[] unbounded;

    volatile RecordSchema.@Nullable Match lastMatch;

    private RecordClass(Class<?> type) {
        if (!type.isRecord()) {
            throw new InvalidCallException(type.getName() + " is not a record class.");
        }
        this.type = type;
        List<String> allNames = new ArrayList<>();
        List<Component> all = new ArrayList<>();
        List<Component> sized = new ArrayList<>();
        long bytes = 0;
        for (RecordComponent declared : type.getRecordComponents()) {
            Component component = new Component(declared);
            allNames.add(component.name);
            all.add(component);
            if (fixedBytes(component.raw, 0) == UNBOUNDED) {
                sized.add(component);
            }
            bytes += Math.max(Long.BYTES, fixedBytes(component.raw, 0));
        }
        names = List.copyOf(allNames);
        components = List.copyOf(all);
        leastBytes = bytes;
        unbounded = sized.toArray(new Component[0]);
    }

    static RecordClass of(Class<?> type) {
        return CACHE.get(type);
    }

    Map<String, @Nullable Object> asMap(Object record) {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (Component component : components) {
            map.put(component.name, component.get(record));
        }
        return map;
    }

    MethodHandle constructor() {
        try {
            Constructor<?> constructor = type.getDeclaredConstructor(
                    components.stream().map(component -> component.raw).toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            return MethodHandles.lookup().unreflectConstructor(constructor);
        } catch (ReflectiveOperationException | InaccessibleObjectException e) {
            throw closed(type, e);
        }
    }

    /** The bytes of every value of a class, known without looking at one. */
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

    private static SiltException closed(Class<?> type, Exception cause) {
        return new InvalidCallException(
                "Silt has no access to " + type.getName() + ". Open its package in module-info.java.", cause);
    }

    /** One component of a record class. */
    static final class Component {
        final String name;
        final Type declared;
        final Class<?> raw;
        private final MethodHandle accessor;

        // Each is made on first use. Two threads may make one each, which does no harm.
        private @Nullable ComponentReader ofObjects;
        private @Nullable ComponentReader ofBits;

        Component(RecordComponent component) {
            name = component.getName();
            declared = component.getGenericType();
            raw = component.getType();
            try {
                Method method = component.getAccessor();
                method.setAccessible(true);
                accessor = MethodHandles.lookup().unreflect(method);
            } catch (IllegalAccessException | InaccessibleObjectException e) {
                throw closed(component.getDeclaringRecord(), e);
            }
        }

        /** Whether {@link #bits} gives values that a column of this kind can hold as they are. */
        boolean hasBitsOf(Kind kind) {
            return switch (kind) {
                case BOOLEAN -> raw == boolean.class;
                case BYTE -> raw == byte.class;
                case SHORT -> raw == short.class;
                case INT -> raw == int.class;
                case LONG -> raw == long.class || raw == int.class;
                case FLOAT -> raw == float.class;
                case DOUBLE -> raw == float.class || raw == double.class;
                default -> false;
            };
        }

        /** The primitives in the form that {@link LongVector} holds. */
        long[] bits(@Nullable Object[] records, int size) {
            ComponentReader reader = ofBits;
            if (reader == null) {
                reader = reader(raw == float.class || raw == double.class ? double.class : long.class);
                ofBits = reader;
            }
            long[] bits = new long[size];
            try {
                reader.bits(records, size, bits);
            } catch (Throwable e) {
                throw failed(e);
            }
            return bits;
        }

        void objects(@Nullable Object[] records, int size, @Nullable Object[] into) {
            ComponentReader reader = objectReader();
            try {
                reader.objects(records, size, into);
            } catch (Throwable e) {
                throw failed(e);
            }
        }

        @Nullable
        Object get(Object record) {
            ComponentReader reader = objectReader();
            try {
                return reader.get(record);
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

        private ComponentReader reader(Class<?> result) {
            MethodHandle typed =
                    MethodHandles.explicitCastArguments(accessor, MethodType.methodType(result, Object.class));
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
            return new BadInputException("The accessor " + name + "() of a record threw " + cause + ".", cause);
        }
    }
}
