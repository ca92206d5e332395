package dev.silt.avro;

import dev.silt.columnar.rows.RowType;
import io.delta.kernel.types.StructType;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;

/** The fields of the records of one Avro schema. */
final class AvroRowType extends RowType {
    private static final int MOST_SCHEMAS = 1024;
    private static final Map<Schema, AvroRowType> BY_SCHEMA = new ConcurrentHashMap<>();

    /**
     * The most recently seen instance of this schema. Rows are matched to it by identity, since {@code Schema.equals}
     * takes longer than converting a row.
     */
    private volatile Schema schema;

    private AvroRowType(Schema schema) {
        super(schema.getFields().stream().map(AvroField::new).toList());
        this.schema = schema;
    }

    static AvroRowType of(Schema schema) {
        AvroRowType type = BY_SCHEMA.get(schema);
        if (type == null) {
            if (BY_SCHEMA.size() >= MOST_SCHEMAS) {
                BY_SCHEMA.clear();
            }
            type = BY_SCHEMA.computeIfAbsent(schema, AvroRowType::new);
        }
        if (!type.hasSame(schema)) {
            type.schema = schema;
        }
        return type;
    }

    @Override
    protected boolean describes(Object row) {
        return row instanceof IndexedRecord record && hasSame(record.getSchema());
    }

    @Override
    protected StructType columns() {
        return AvroSchemas.columns(schema);
    }

    @Override
    protected boolean isMutable(Object row) {
        return true;
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean hasSame(Schema other) {
        return other == schema;
    }
}
