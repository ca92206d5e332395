package dev.silt.columnar.rows;

import dev.silt.columnar.DeltaColumn;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.vector.Batch;
import io.delta.kernel.types.StructType;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The properties of a record class, a JavaBean or a plain class. */
final class RowClass extends RowType {
    private static final ClassValue<RowClass> CACHE = new ClassValue<>() {
        @Override
        protected RowClass computeValue(Class<?> type) {
            if (!isRow(type)) {
                throw new InvalidCallException(type.getName() + " is not a record, a bean or a plain class.");
            }
            try {
                return new RowClass(type, properties(type));
            } catch (IllegalAccessException | InaccessibleObjectException e) {
                throw closed(type, e);
            }
        }
    };

    final Class<?> type;
    final List<Property> properties;

    private RowClass(Class<?> type, List<Property> properties) {
        super(properties);
        this.type = type;
        this.properties = properties;
    }

    static RowClass of(Class<?> type) {
        return CACHE.get(type);
    }

    /**
     * Whether the class is a record, bean or plain class, as opposed to a scalar, a collection or another library's
     * type.
     */
    static boolean isRow(Class<?> type) {
        return type.getSuperclass() == Record.class
                || !(isOfJdk(type)
                        || type.isArray()
                        || type == Batch.class
                        || type == Entries.class
                        || JavaTypes.isVariant(type)
                        || Enum.class.isAssignableFrom(type)
                        || Number.class.isAssignableFrom(type)
                        || Iterable.class.isAssignableFrom(type)
                        || Map.class.isAssignableFrom(type)
                        || RowFormats.of(type) != null);
    }

    static boolean isOfJdk(Class<?> type) {
        return type.getClassLoader() == null || type.getClassLoader() == ClassLoader.getPlatformClassLoader();
    }

    static SiltException closed(Class<?> type, Exception cause) {
        return new InvalidCallException(
                "Silt has no access to " + type.getName() + ". Open its package in module-info.java.", cause);
    }

    @Override
    protected boolean describes(Object row) {
        return row.getClass() == type;
    }

    @Override
    protected StructType columns() {
        return RecordSchema.columns(type);
    }

    @Override
    protected boolean isMutable(Object row) {
        return !(row instanceof Record);
    }

    private static List<Property> properties(Class<?> type) throws IllegalAccessException {
        List<Property> properties = new ArrayList<>();
        Set<String> columns = new HashSet<>();
        for (Property.Declaration declared : type.isRecord() ? components(type) : BeanProperties.of(type)) {
            if (declared.isIgnored()) {
                continue;
            }
            if (!columns.add(declared.columnName())) {
                throw new InvalidCallException(type.getName() + " has two properties for the column \""
                        + declared.columnName() + "\". Rename or ignore one with @DeltaColumn.");
            }
            properties.add(new Property(type, declared));
        }
        return List.copyOf(properties);
    }

    private static List<Property.Declaration> components(Class<?> type) {
        List<Property.Declaration> components = new ArrayList<>();
        for (RecordComponent component : type.getRecordComponents()) {
            DeltaColumn annotation = component.getAnnotation(DeltaColumn.class);
            components.add(new Property.Declaration(
                    component.getName(),
                    component.getGenericType(),
                    annotation == null ? component.getAccessor().getAnnotation(DeltaColumn.class) : annotation,
                    component.getAccessor(),
                    null));
        }
        return components;
    }
}
