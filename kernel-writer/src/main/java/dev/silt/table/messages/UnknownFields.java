package dev.silt.table.messages;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.rows.InputSchemas;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.table.ingest.NewFields;
import dev.silt.table.schema.SchemaRules;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Keeps, drops or rejects the fields that rows have and their table lacks.
 *
 * @param markers the columns, ignoring case, that are kept in any case because the condition for deletes reads them
 */
record UnknownFields(NewFields treatment, Set<String> markers) {
    static final String PROBLEM = "the table has no such field";

    StructVector apply(StructVector rows, StructType table) {
        return struct(rows, table, "");
    }

    @SuppressWarnings("ReferenceEquality") // A vector that needs no change is returned itself.
    private StructVector struct(StructVector rows, StructType table, String prefix) {
        List<StructField> fields = new ArrayList<>();
        List<Vector> columns = new ArrayList<>();
        for (int i = 0; i < rows.fields().size(); i++) {
            StructField field = rows.structType().at(i);
            String path = prefix + field.getName();
            int index = SchemaRules.indexOf(table, field.getName());
            Vector column = rows.field(i);
            if (index >= 0) {
                Vector kept = nested(column, table.at(index).getDataType(), path);
                fields.add(kept == column ? field : field.withDataType(kept.type()));
                columns.add(kept);
            } else if (!InputSchemas.isUntyped(field) && keeps(column, path)) {
                fields.add(field);
                columns.add(column);
            }
        }
        return columns.equals(rows.fields())
                ? rows
                : new StructVector(new StructType(fields), rows.size(), columns, rows.validity());
    }

    private boolean keeps(Vector column, String path) {
        if (treatment == NewFields.ADD || markers.contains(path)) {
            return true;
        }
        if (treatment == NewFields.REJECT && column.nullCount() < column.size()) {
            throw new BadRowException("message", path, PROBLEM);
        }
        return false;
    }

    @SuppressWarnings("ReferenceEquality")
    private Vector nested(Vector column, DataType table, String path) {
        if (column instanceof StructVector rows && table instanceof StructType struct) {
            return struct(rows, struct, path + ".");
        }
        if (!(column instanceof ListVector list) || Kind.of(table) != list.kind()) {
            return column;
        }
        Vector elements = nested(list.elements(), ListVector.elementType(table), path);
        return elements == list.elements() ? list : list.withElements(elements);
    }
}
