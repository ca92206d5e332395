package dev.silt.columnar.rows;

import dev.silt.columnar.Limits;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.vector.Kind;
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
            throw new SiltException(type.getName() + " is not a record class.");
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

    Constructor<?> constructor() {
        try {
            Constructor<?> constructor = type.getDeclaredConstructor(
                    components.stream().map(component -> component.raw).toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            return constructor;
        } catch (NoSuchMethodException | InaccessibleObjectException e) {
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
        return new SiltException(
                "Silt has no access to " + type.getName() + ". Open its package in module-info.java.", cause);
    }

    /** One component, with a getter whose result is widened to long or double if the component is a number. */
    static final class Component {
        final String name;
        final Type declared;
        final Class<?> raw;
        private final Class<?> widened;
        private final MethodHandle getter;
        private final MethodHandle accessor;

        Component(RecordComponent component) {
            name = component.getName();
            declared = component.getGenericType();
            raw = component.getType();
            if (raw == float.class || raw == double.class) {
                widened = double.class;
            } else {
                widened = raw.isPrimitive() && raw != char.class ? long.class : Object.class;
            }
            try {
                Method method = component.getAccessor();
                method.setAccessible(true);
                accessor = MethodHandles.lookup().unreflect(method);
            } catch (IllegalAccessException | InaccessibleObjectException e) {
                throw closed(component.getDeclaringRecord(), e);
            }
            getter = MethodHandles.explicitCastArguments(accessor, MethodType.methodType(widened, Object.class));
        }

        /** Whether {@link #getBits} gives values that a column of this kind can hold as they are. */
        boolean hasBitsOf(Kind kind) {
            return switch (kind) {
                case BOOLEAN -> raw == boolean.class;
                case BYTE -> raw == byte.class;
                case SHORT -> raw == short.class;
                case INT -> raw == int.class;
                case LONG -> raw == long.class || raw == int.class;
                case FLOAT -> raw == float.class;
                case DOUBLE -> widened == double.class;
                default -> false;
            };
        }

        /** A primitive in the form that {@link LongVector} holds. */
        long getBits(Object record) {
            try {
                return widened == long.class
                        ? (long) getter.invokeExact(record)
                        : Double.doubleToRawLongBits((double) getter.invokeExact(record));
            } catch (Throwable e) {
                throw failed(e);
            }
        }

        @Nullable
        Object get(Object record) {
            try {
                return widened == Object.class ? (Object) getter.invokeExact(record) : (Object) accessor.invoke(record);
            } catch (Throwable e) {
                throw failed(e);
            }
        }

        private SiltException failed(Throwable cause) {
            if (cause instanceof Error error) {
                throw error;
            }
            return new SiltException("The accessor " + name + "() of a record threw " + cause + ".", cause);
        }
    }
}
