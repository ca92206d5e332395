package dev.silt.table.masks;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.columnar.vector.VectorBuilder;
import dev.silt.table.schema.MaskedColumns;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Applies a table's masks to input batches, before they are converted to its schema. Columns are matched by name.
 * Thread-safe.
 */
public final class RowMasks {
    /** For a table without masks. */
    public static final RowMasks NONE = new RowMasks(null);

    private final @Nullable UnaryOperator<Vector> mask;

    private RowMasks(@Nullable UnaryOperator<Vector> mask) {
        this.mask = mask;
    }

    /** The masks of those masked fields that are wanted. Throws if one needs a key and this is not the right one. */
    static RowMasks of(StructType table, @Nullable String key, Predicate<ColumnPath> wanted) {
        return new RowMasks(inside(table, ColumnPath.of(), key, wanted));
    }

    public Batch apply(Batch rows) {
        return mask == null ? rows : new Batch((StructVector) mask.apply(rows.asStruct()), rows.origin());
    }

    public List<Batch> apply(List<Batch> batches) {
        return mask == null ? batches : batches.stream().map(this::apply).toList();
    }

    /** The schema that batches of an input have once they are masked. */
    public StructType schema(StructType input) {
        return mask == null
                ? input
                : (StructType) mask.apply(VectorBuilder.of(input, 0).build()).type();
    }

    /** Closing the result closes the input. */
    public BatchSource apply(BatchSource input) {
        if (mask == null) {
            return input;
        }
        StructType schema = schema(input.schema());
        return new BatchSource() {
            @Override
            public StructType schema() {
                return schema;
            }

            @Override
            public @Nullable Batch next() {
                Batch batch = input.next();
                return batch == null ? null : apply(batch);
            }

            @Override
            public double progress() {
                return input.progress();
            }

            @Override
            public void close() {
                input.close();
            }
        };
    }

    /** The function that masks the fields inside a type, or null if none has a mask. */
    private static @Nullable UnaryOperator<Vector> inside(
            DataType type, ColumnPath path, @Nullable String key, Predicate<ColumnPath> wanted) {
        if (type instanceof StructType struct) {
            Map<String, UnaryOperator<Vector>> masks = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            for (StructField field : struct.fields()) {
                ColumnPath child = path.child(field.getName());
                UnaryOperator<Vector> ofField = MaskedColumns.mask(field) != null && wanted.test(child)
                        ? FieldMask.of(child, field, key)
                        : inside(field.getDataType(), child, key, wanted);
                if (ofField != null) {
                    masks.put(field.getName(), ofField);
                }
            }
            return masks.isEmpty() ? null : ofKind(Kind.STRUCT, values -> fields((StructVector) values, masks));
        }
        if (!Kind.of(type).isNested()) {
            return null;
        }
        UnaryOperator<Vector> elements = inside(
                ListVector.elementType(type), type instanceof ArrayType ? path.child("element") : path, key, wanted);
        return elements == null
                ? null
                : ofKind(
                        Kind.of(type),
                        values -> ((ListVector) values).withElements(elements.apply(((ListVector) values).elements())));
    }

    /**
     * Refuses a value of another kind than the table's, which might later be cast to it with its fields still unmasked.
     */
    private static UnaryOperator<Vector> ofKind(Kind kind, UnaryOperator<Vector> mask) {
        return values -> {
            if (values.kind() != kind && values.nullCount() < values.size()) {
                throw new BadInputException(MaskedErrors.OTHER_SHAPE + ".");
            }
            return values.kind() == kind ? mask.apply(values) : values;
        };
    }

    private static Vector fields(StructVector struct, Map<String, UnaryOperator<Vector>> masks) {
        List<StructField> fields = new ArrayList<>(struct.structType().fields());
        List<Vector> vectors = new ArrayList<>(struct.fields());
        for (int i = 0; i < fields.size(); i++) {
            StructField field = fields.get(i);
            UnaryOperator<Vector> mask = masks.get(field.getName());
            if (mask != null) {
                vectors.set(i, mask.apply(vectors.get(i)));
                fields.set(i, new StructField(field.getName(), vectors.get(i).type(), true, field.getMetadata()));
            }
        }
        return new StructVector(new StructType(fields), struct.size(), vectors, struct.validity());
    }
}
