package dev.silt.avro;

import dev.silt.columnar.Internal;
import dev.silt.columnar.rows.RowFormat;
import dev.silt.columnar.rows.RowType;
import io.delta.kernel.types.DataType;
import java.lang.reflect.Modifier;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericContainer;
import org.apache.avro.generic.GenericEnumSymbol;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Takes Avro's generic and generated records as rows. */
@Internal
public final class AvroFormat implements RowFormat {
    @Override
    public boolean handles(Class<?> type) {
        return GenericContainer.class.isAssignableFrom(type);
    }

    @Override
    public Object plain(Object value, @Nullable DataType type) {
        if (value instanceof IndexedRecord) {
            return value;
        }
        return value instanceof GenericFixed || value instanceof GenericEnumSymbol
                ? AvroValues.conversion(((GenericContainer) value).getSchema()).apply(value)
                : value;
    }

    @Override
    public @Nullable RowType rowType(Object value) {
        return value instanceof IndexedRecord record ? AvroRowType.of(record.getSchema()) : null;
    }

    @Override
    public @Nullable DataType declaredType(Class<?> type) {
        if (!SpecificRecord.class.isAssignableFrom(type) || Modifier.isAbstract(type.getModifiers())) {
            return null;
        }
        Schema schema = SpecificData.getForClass(type).getSchema(type);
        return AvroSchemas.toDelta(schema);
    }

    @Override
    public Object copy(Object value) {
        return AvroValues.MODEL.deepCopy(((GenericContainer) value).getSchema(), value);
    }
}
