package dev.silt.columnar.rows;

import dev.silt.columnar.DeltaColumn;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the properties of a class that is not a record: its fields, with a superclass's first, and then its other
 * public getters in order of name. {@code java.beans} is not used, since it loads the desktop module and ignores fields
 * and their order.
 */
final class BeanProperties {
    private final Class<?> type;
    private final List<Field> fields = new ArrayList<>();
    private final Map<Type, Type> typeArguments = new HashMap<>();

    /** The public methods without parameters that have not been paired with a field yet, by name. */
    private final Map<String, Method> getters = new TreeMap<>();

    private final List<Method> setters = new ArrayList<>();

    private BeanProperties(Class<?> type) {
        this.type = type;
        addFields(type);
        for (Method method : type.getMethods()) {
            if (Modifier.isStatic(method.getModifiers()) || isOfObject(method)) {
                continue;
            }
            if (method.getParameterCount() == 0 && method.getReturnType() != void.class) {
                getters.merge(method.getName(), method, BeanProperties::moreSpecific);
            } else if (method.getParameterCount() == 1 && method.getName().startsWith("set")) {
                setters.add(method);
            }
        }
    }

    static List<Property.Declaration> of(Class<?> type) {
        return new BeanProperties(type).find();
    }

    private List<Property.Declaration> find() {
        List<Property.Declaration> properties = new ArrayList<>();
        List<Property.Declaration> hidden = new ArrayList<>();
        boolean hasAccessors = false;
        for (Field field : fields) {
            Method getter = claimGetter(field);
            if (!Modifier.isTransient(field.getModifiers())) {
                Property.Declaration property = property(field.getName(), field, getter);
                properties.add(property);
                hasAccessors |= getter != null;
                if (getter == null && Modifier.isPrivate(field.getModifiers()) && property.annotation() == null) {
                    hidden.add(property);
                }
            }
        }
        for (Method getter : getters.values()) {
            String name = propertyName(getter);
            if (name != null || getter.isAnnotationPresent(DeltaColumn.class)) {
                Property.Declaration property = property(name == null ? getter.getName() : name, null, getter);
                properties.add(property);
                hasAccessors |= property.writer() != null;
            }
        }
        // If the class has accessors, leave out its private fields that have none. Otherwise use all of its fields.
        if (hasAccessors) {
            properties.removeAll(hidden);
        }
        return properties;
    }

    private void addFields(@Nullable Class<?> owner) {
        if (owner == null || RowClass.isOfJdk(owner)) {
            return;
        }
        if (owner.getGenericSuperclass() instanceof ParameterizedType parent) {
            Type[] variables = owner.getSuperclass().getTypeParameters();
            for (int i = 0; i < variables.length; i++) {
                typeArguments.put(variables[i], resolve(parent.getActualTypeArguments()[i]));
            }
        }
        addFields(owner.getSuperclass());
        for (Field field : owner.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
                fields.add(field);
            }
        }
    }

    private Type resolve(Type declared) {
        return typeArguments.getOrDefault(declared, declared);
    }

    /**
     * Pairs a field with its getters, such as {@code getUrl}, {@code getURL}, {@code isUrl} and {@code url()} for
     * {@code url}. It removes them all from {@link #getters}, and returns the first.
     */
    private @Nullable Method claimGetter(Field field) {
        Method first = null;
        for (Iterator<Method> free = getters.values().iterator(); free.hasNext(); ) {
            Method getter = free.next();
            if (field.getName().equalsIgnoreCase(propertyName(getter))
                    || (field.getName().equals(getter.getName()) && field.getType() == getter.getReturnType())) {
                first = first == null ? getter : first;
                free.remove();
            }
        }
        return first;
    }

    private Property.Declaration property(String name, @Nullable Field field, @Nullable Method getter) {
        Type declared =
                resolve(getter == null ? Objects.requireNonNull(field).getGenericType() : genericReturnType(getter));
        String stem = getter == null ? name : Objects.requireNonNullElse(propertyName(getter), name);
        DeltaColumn annotation = getter == null ? null : getter.getAnnotation(DeltaColumn.class);
        AccessibleObject writer =
                field != null && resolve(field.getGenericType()).equals(declared) ? field : null;
        for (Method setter : setters) {
            if (setter.getName().equalsIgnoreCase("set" + stem)
                    && JavaTypes.raw(resolve(setter.getGenericParameterTypes()[0]))
                            .isAssignableFrom(JavaTypes.raw(declared))
                    && (!(writer instanceof Method) || setter.getParameterTypes()[0] == JavaTypes.raw(declared))) {
                writer = setter;
            }
        }
        if (writer == null && field != null && isWrapped(declared, resolve(field.getGenericType()))) {
            // The getter only wraps the field in an Optional, so read and write the field directly.
            return new Property.Declaration(
                    name, resolve(field.getGenericType()), annotationOf(field, annotation), field, field);
        }
        return new Property.Declaration(
                name,
                declared,
                field == null ? annotation : annotationOf(field, annotation),
                getter == null ? Objects.requireNonNull(field) : getter,
                writer == null ? field : writer);
    }

    private static @Nullable DeltaColumn annotationOf(Field field, @Nullable DeltaColumn ofGetter) {
        return ofGetter == null ? field.getAnnotation(DeltaColumn.class) : ofGetter;
    }

    private static boolean isWrapped(Type ofGetter, Type ofField) {
        return JavaTypes.raw(ofGetter) == Optional.class
                && JavaTypes.argument(ofGetter, 0).equals(ofField);
    }

    /**
     * Returns a getter's generic type. A public class has a bridge method, without type arguments, for each method that
     * it inherits from a non-public class, so the original declaration must be found.
     */
    private Type genericReturnType(Method getter) {
        for (Class<?> owner = type; getter.isBridge() && owner != null; owner = owner.getSuperclass()) {
            for (Method declared : owner.getDeclaredMethods()) {
                if (!declared.isBridge()
                        && declared.getParameterCount() == 0
                        && declared.getName().equals(getter.getName())) {
                    return declared.getGenericReturnType();
                }
            }
        }
        return getter.getGenericReturnType();
    }

    /** Returns the property name of a JavaBeans getter, or null if the method is not named like one. */
    private static @Nullable String propertyName(Method getter) {
        String name = getter.getName();
        boolean isFlag = getter.getReturnType() == boolean.class || getter.getReturnType() == Boolean.class;
        int start = name.startsWith("get") ? 3 : isFlag && name.startsWith("is") ? 2 : name.length();
        if (start == name.length()) {
            return null;
        }
        String stem = name.substring(start);
        if (stem.length() > 1 && Character.isUpperCase(stem.charAt(1))) {
            return stem;
        }
        return Character.isLowerCase(stem.charAt(0)) ? null : Character.toLowerCase(stem.charAt(0)) + stem.substring(1);
    }

    private static boolean isOfObject(Method method) {
        return RowClass.isOfJdk(method.getDeclaringClass());
    }

    private static Method moreSpecific(Method one, Method other) {
        return one.getReturnType().isAssignableFrom(other.getReturnType()) ? other : one;
    }
}
