package dev.silt.table.engine;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListBuilder;
import dev.silt.columnar.vector.LongBuilder;
import dev.silt.columnar.vector.StructBuilder;
import dev.silt.columnar.vector.Values;
import dev.silt.columnar.vector.Vector;
import dev.silt.columnar.vector.VectorBuilder;
import io.delta.kernel.data.ArrayValue;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.MapValue;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Copies the selected rows of Kernel's batches into Silt's batches. All must have the schema of the first. */
final class KernelRows implements BatchSource {
    private final CloseableIterator<FilteredColumnarBatch> batches;
    private final StructType schema;
    private @Nullable FilteredColumnarBatch first;

    /** There must be at least one batch. The caller closes the iterator. */
    KernelRows(CloseableIterator<FilteredColumnarBatch> batches) {
        this.batches = batches;
        this.first = batches.next();
        this.schema = first.getData().getSchema();
    }

    @Override
    public StructType schema() {
        return schema;
    }

    @Override
    public @Nullable Batch next() {
        FilteredColumnarBatch batch = first != null || !batches.hasNext() ? first : batches.next();
        first = null;
        return batch == null
                ? null
                : copy(batch.getData(), batch.getSelectionVector().orElse(null));
    }

    private Batch copy(ColumnarBatch batch, @Nullable ColumnVector selection) {
        if (!batch.getSchema().equivalent(schema)) {
            throw new BadInputException("The batches of one write must have one schema, but " + batch.getSchema()
                    + " follows " + schema + ".");
        }
        int[] rows = IntStream.range(0, batch.getSize())
                .filter(row -> selection == null || (!selection.isNullAt(row) && selection.getBoolean(row)))
                .toArray();
        List<Vector> columns = new ArrayList<>();
        for (int i = 0; i < schema.length(); i++) {
            StructField field = schema.at(i);
            VectorBuilder builder = VectorBuilder.of(field.getDataType(), rows.length);
            Arrays.stream(rows).forEach(copier(batch.getColumnVector(i), builder, field.getName(), field.isNullable()));
            columns.add(builder.build());
        }
        return new Batch(schema, rows.length, columns);
    }

    /** Returns a function that appends the value at a given row of {@code from} to {@code to}. */
    private static IntConsumer copier(ColumnVector from, VectorBuilder to, String name, boolean nullable) {
        IntConsumer values = valueCopier(from, to, name);
        return row -> {
            if (!from.isNullAt(row)) {
                values.accept(row);
            } else if (nullable) {
                to.appendNull();
            } else {
                throw new BadInputException("Column \"" + name + "\" is NOT NULL, but a row has null there.");
            }
        };
    }

    private static IntConsumer valueCopier(ColumnVector from, VectorBuilder to, String name) {
        return switch (Kind.of(to.type())) {
            case BOOLEAN -> row -> ((LongBuilder) to).append(from.getBoolean(row) ? 1 : 0);
            case BYTE -> row -> ((LongBuilder) to).append(from.getByte(row));
            case SHORT -> row -> ((LongBuilder) to).append(from.getShort(row));
            case INT, DATE -> row -> ((LongBuilder) to).append(from.getInt(row));
            case LONG, TIMESTAMP, TIMESTAMP_NTZ -> row -> ((LongBuilder) to).append(from.getLong(row));
            case FLOAT -> row -> ((LongBuilder) to).appendDouble(from.getFloat(row));
            case DOUBLE -> row -> ((LongBuilder) to).appendDouble(from.getDouble(row));
            case DECIMAL, WIDE_DECIMAL -> row -> appendDecimal(from.getDecimal(row), to, name);
            case STRING -> row -> to.appendObject(Values.requireWhole(from.getString(row)));
            case BINARY -> row -> to.appendObject(from.getBinary(row));
            case VARIANT ->
                throw new UnsupportedFeatureException(
                        "Column \"" + name + "\" is a VARIANT, for which Kernel's vectors have no getter.");
            case STRUCT -> structCopier(from, (StructBuilder) to, name);
            case ARRAY -> row -> appendArray(from.getArray(row), (ListBuilder) to, name);
            case MAP -> row -> appendMap(from.getMap(row), (ListBuilder) to, name);
        };
    }

    private static void appendDecimal(BigDecimal value, VectorBuilder to, String name) {
        try {
            to.appendObject(value);
        } catch (ArithmeticException e) {
            throw new BadInputException(
                    "Column \"" + name + "\" is " + TypeNames.withArticle(to.type()) + ", which cannot hold " + value
                            + ".",
                    e);
        }
    }

    private static IntConsumer structCopier(ColumnVector from, StructBuilder to, String name) {
        List<IntConsumer> fields = new ArrayList<>();
        for (StructField field : ((StructType) to.type()).fields()) {
            int index = fields.size();
            fields.add(copier(from.getChild(index), to.field(index), name + "." + field.getName(), field.isNullable()));
        }
        return row -> {
            fields.forEach(field -> field.accept(row));
            to.endStruct();
        };
    }

    private static void appendArray(ArrayValue array, ListBuilder to, String name) {
        boolean nullable = ((ArrayType) to.type()).containsNull();
        IntStream.range(0, array.getSize()).forEach(copier(array.getElements(), to.elements(), name, nullable));
        to.endList();
    }

    private static void appendMap(MapValue map, ListBuilder to, String name) {
        StructBuilder entries = (StructBuilder) to.elements();
        IntConsumer keys = copier(map.getKeys(), entries.field(0), name, false);
        IntConsumer values =
                copier(map.getValues(), entries.field(1), name, ((MapType) to.type()).isValueContainsNull());
        for (int entry = 0; entry < map.getSize(); entry++) {
            keys.accept(entry);
            values.accept(entry);
            entries.endStruct();
        }
        to.endList();
    }
}
