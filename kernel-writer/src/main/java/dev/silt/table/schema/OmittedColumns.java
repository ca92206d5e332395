package dev.silt.table.schema;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Picks;
import dev.silt.columnar.rows.BadValueException;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.MissingKeysOrigin;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The columns that a new row may leave out even if they are NOT NULL: those with a default, and identity columns. */
final class OmittedColumns {
    private final StructType schema;
    private final StructType accepted;
    private final List<Defaulted> defaulted = new ArrayList<>();
    private final List<Integer> alwaysGenerated = new ArrayList<>();

    private record Defaulted(int index, ColumnDefault value, boolean isPartition, Fitter fitter) {}

    private OmittedColumns(StructType schema, List<Integer> textPartitions) {
        this.schema = schema;
        List<StructField> fields = new ArrayList<>(schema.fields());
        for (int i = 0; i < fields.size(); i++) {
            StructField field = fields.get(i);
            IdentityColumn identity = IdentityColumn.of(field);
            if (identity != null && !identity.allowsExplicitInsert()) {
                alwaysGenerated.add(i);
            } else if (ColumnDefault.text(field) != null) {
                Fitter fitter = Fitter.of(field.getDataType(), field, field.getName());
                defaulted.add(new Defaulted(i, new ColumnDefault(field), textPartitions.contains(i), fitter));
            }
            if (mayBeOmitted(field)) {
                fields.set(i, new StructField(field.getName(), field.getDataType(), true, field.getMetadata()));
            }
        }
        accepted = new StructType(fields);
    }

    /**
     * Null if the schema has no such column. {@code textPartitions} are the columns in which an empty value is null.
     */
    static @Nullable OmittedColumns of(StructType schema, List<Integer> textPartitions) {
        for (StructField field : schema.fields()) {
            if (mayBeOmitted(field)) {
                return new OmittedColumns(schema, textPartitions);
            }
        }
        return null;
    }

    /** The table's schema with null allowed in these columns. */
    StructType accepted() {
        return accepted;
    }

    /**
     * Fills in the defaults, and returns rows of the {@link #accepted} schema with the table's schema. A missing
     * identity value stays null.
     *
     * @param input the batch that the rows were converted from, which records the keys that each row omitted
     */
    StructVector fill(StructVector rows, Batch input, Instant time) {
        alwaysGenerated.forEach(index -> requireNoId(rows.field(index), schema.at(index)));
        List<Vector> columns = new ArrayList<>(rows.fields());
        for (Defaulted column : defaulted) {
            String name = schema.at(column.index).getName();
            Vector values = rows.field(column.index);
            BitSet omitting = omitting(input, name, values);
            try {
                if (!omitting.isEmpty()) {
                    Vector defaults = column.value.values(rows.size(), time);
                    values =
                            mixed(values, column.isPartition ? FittedSource.emptyAsNull(defaults) : defaults, omitting);
                }
                columns.set(column.index, column.fitter.fit(values, null));
            } catch (BadValueException e) {
                throw e.inField(name);
            }
        }
        return new StructVector(schema, rows.size(), columns, null);
    }

    private static boolean mayBeOmitted(StructField field) {
        return ColumnDefault.text(field) != null || IdentityColumn.of(field) != null;
    }

    private static void requireNoId(Vector ids, StructField column) {
        for (int row = 0; !ids.isAllNull() && row < ids.size(); row++) {
            if (!ids.isNull(row)) {
                throw new BadValueException(
                                row,
                                "the input has " + ids.get(row) + ", but the column is GENERATED ALWAYS AS IDENTITY."
                                        + " Leave it out or give null, to have an id generated")
                        .inField(column.getName());
            }
        }
    }

    /** The rows that left a column out. A partition folder may have given it a value all the same. */
    private static BitSet omitting(Batch input, String column, Vector values) {
        BitSet rows = new BitSet();
        int index = SchemaRules.indexOf(input.schema(), column);
        if (index < 0) {
            rows.set(0, input.size());
            return rows;
        }
        Batch.Origin origin = input.origin();
        Map<ColumnPath, BitSet> missing = origin == null ? Map.of() : MissingKeysOrigin.of(origin);
        missing.getOrDefault(ColumnPath.of(input.schema().at(index).getName()), new BitSet()).stream()
                .filter(values::isNull)
                .forEach(rows::set);
        return rows;
    }

    private static Vector mixed(Vector given, Vector defaults, BitSet omitting) {
        if (omitting.cardinality() == given.size()) {
            return defaults;
        }
        int[] sources = new int[given.size()];
        int[] rows = new int[given.size()];
        omitting.stream().forEach(row -> sources[row] = 1);
        Gather.sequence(0, rows.length, rows);
        return Gather.rows(List.of(given, defaults), new Picks(sources, rows));
    }
}
