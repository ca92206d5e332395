package dev.silt.columnar.rows;

import dev.silt.columnar.InvalidCallException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes one method handle that fetches the values of a row and builds its record or bean, so that none is boxed. */
final class Instantiator {
    private final Class<?> type;
    private final Class<?> rowType;
    private final List<Property> properties;
    private final List<@Nullable MethodHandle> values;

    private Instantiator(RowClass target, Class<?> rowType, List<@Nullable MethodHandle> values) {
        type = target.type;
        properties = target.properties;
        this.rowType = rowType;
        this.values = values;
    }

    /**
     * A handle from a {@code rowType} to an object.
     *
     * @param values for each property, a handle from a {@code rowType} to its value, or null to leave it at its default
     */
    static MethodHandle of(RowClass target, Class<?> rowType, List<@Nullable MethodHandle> values) {
        try {
            return new Instantiator(target, rowType, values)
                    .find()
                    .asType(MethodType.methodType(Object.class, rowType));
        } catch (ReflectiveOperationException | InaccessibleObjectException e) {
            throw RowClass.closed(target.type, e);
        }
    }

    private MethodHandle find() throws ReflectiveOperationException {
        if (type.isRecord()) {
            RecordComponent[] components = type.getRecordComponents();
            return construct(
                    type.getDeclaredConstructor(Arrays.stream(components)
                            .map(RecordComponent::getType)
                            .toArray(Class<?>[]::new)),
                    Arrays.stream(components).map(RecordComponent::getName).toList());
        }
        // Final fields must be set by a constructor, so prefer the longest. Otherwise prefer the shortest, and use
        // setters.
        boolean hasFinalField = properties.stream()
                .anyMatch(property ->
                        property.declaration.writer() instanceof Field field && Modifier.isFinal(field.getModifiers()));
        Comparator<Constructor<?>> byParameters = Comparator.comparingInt(Constructor::getParameterCount);
        Constructor<?> constructor = Arrays.stream(type.getDeclaredConstructors())
                .filter(this::takesOnlyProperties)
                .min(hasFinalField ? byParameters.reversed() : byParameters)
                .orElseThrow(
                        () -> new InvalidCallException(
                                "Silt cannot make a " + type.getName()
                                        + ". It must be a concrete class, static if it is nested, with a constructor that has no"
                                        + " parameters, or whose parameters are named after its properties (compile with -parameters)."));
        List<String> names = Arrays.stream(constructor.getParameters())
                .map(Parameter::getName)
                .toList();
        MethodHandle fill = MethodHandles.dropArguments(MethodHandles.identity(type), 1, rowType);
        for (int i = properties.size() - 1; i >= 0; i--) {
            MethodHandle value = values.get(i);
            if (value != null && !names.contains(properties.get(i).declaration.javaName())) {
                fill = MethodHandles.foldArguments(
                        fill, MethodHandles.filterArguments(setter(properties.get(i)), 1, value));
            }
        }
        return MethodHandles.foldArguments(fill, construct(constructor, names));
    }

    private boolean takesOnlyProperties(Constructor<?> constructor) {
        for (Parameter parameter : constructor.getParameters()) {
            int index = indexOf(parameter.getName());
            if (index < 0 || !parameter.getType().isAssignableFrom(properties.get(index).raw)) {
                return false;
            }
        }
        return !Modifier.isAbstract(type.getModifiers());
    }

    private MethodHandle construct(Constructor<?> constructor, List<String> names) throws IllegalAccessException {
        constructor.setAccessible(true);
        MethodHandle[] arguments = new MethodHandle[names.size()];
        for (int i = 0; i < arguments.length; i++) {
            int index = indexOf(names.get(i));
            MethodHandle value = index < 0 ? null : values.get(index);
            MethodType typed = MethodType.methodType(constructor.getParameterTypes()[i], rowType);
            arguments[i] = value == null ? MethodHandles.empty(typed) : value.asType(typed);
        }
        return MethodHandles.permuteArguments(
                MethodHandles.filterArguments(
                        MethodHandles.lookup().unreflectConstructor(constructor).asFixedArity(), 0, arguments),
                MethodType.methodType(type, rowType),
                new int[arguments.length]);
    }

    private MethodHandle setter(Property property) throws IllegalAccessException {
        AccessibleObject writer = Objects.requireNonNull(property.declaration.writer());
        if (writer instanceof Field field && !field.getType().isAssignableFrom(property.raw)) {
            throw new InvalidCallException("Silt cannot set " + type.getSimpleName() + "." + field.getName()
                    + ", whose field has another type than its getter. Give it a setter.");
        }
        writer.setAccessible(true);
        MethodHandle setter = writer instanceof Method method
                ? MethodHandles.lookup().unreflect(method).asFixedArity()
                : MethodHandles.lookup().unreflectSetter((Field) writer);
        return setter.asType(MethodType.methodType(void.class, type, property.raw));
    }

    private int indexOf(String javaName) {
        for (int i = 0; i < properties.size(); i++) {
            if (properties.get(i).declaration.javaName().equals(javaName)) {
                return i;
            }
        }
        return -1;
    }
}
