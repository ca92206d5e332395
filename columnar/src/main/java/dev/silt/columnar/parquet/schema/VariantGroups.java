package dev.silt.columnar.parquet.schema;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.variant.VariantBytes;
import dev.silt.columnar.vector.BytesBuilder;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.VariantType;
import java.util.ArrayList;
import java.util.List;

/** Turns each variant into the group of two binary fields in which Parquet stores it unshredded. */
public final class VariantGroups {
    public static final StructType GROUP =
            new StructType().add("value", BinaryType.BINARY, false).add("metadata", BinaryType.BINARY, false);

    private VariantGroups() {}

    /** The first {@code columns} columns of some rows, with a {@link #GROUP} in place of each variant. */
    static Slice split(Slice rows, int columns) {
        StructVector all = (StructVector) rows.vector();
        Vector stored = new StructVector(
                new StructType(all.structType().fields().subList(0, columns)),
                all.size(),
                all.fields().subList(0, columns),
                null);
        if (rows.size() < all.size()) {
            int[] wanted = new int[rows.size()];
            Gather.sequence(rows.from(), wanted.length, wanted);
            stored = Gather.rows(stored, wanted, 0, wanted.length);
        }
        return Slice.of(split(stored));
    }

    private static Vector split(Vector vector) {
        if (vector instanceof StructVector struct) {
            List<Vector> fields = new ArrayList<>();
            List<StructField> types = new ArrayList<>();
            for (StructField field : struct.structType().fields()) {
                Vector split = split(struct.field(fields.size()));
                fields.add(split);
                types.add(new StructField(field.getName(), split.type(), field.isNullable()));
            }
            return new StructVector(new StructType(types), struct.size(), fields, struct.validity());
        }
        if (vector instanceof ListVector list) {
            Vector elements = split(list.elements());
            DataType type = list.type() instanceof MapType map
                    ? new MapType(
                            map.getKeyType(), ((StructVector) elements).field(1).type(), map.isValueContainsNull())
                    : new ArrayType(elements.type(), ((ArrayType) list.type()).containsNull());
            return new ListVector(type, list.size(), list.offsets(), elements, list.validity());
        }
        return vector.type() instanceof VariantType ? group((BytesVector) vector) : vector;
    }

    /** A vector of variants as one of {@link #GROUP}s. */
    public static Vector group(BytesVector variants) {
        int size = variants.size();
        byte[] data = variants.data();
        int[] lengths = new int[size];
        int metadataBytes = 0;
        int valueBytes = 0;
        for (int row = 0; row < size; row++) {
            if (!variants.isNull(row)) {
                lengths[row] = VariantBytes.metadataLength(data, variants.start(row), variants.end(row));
                metadataBytes = Math.addExact(metadataBytes, lengths[row]);
                valueBytes = Math.addExact(valueBytes, variants.end(row) - variants.start(row) - lengths[row]);
            }
        }
        BytesBuilder metadata = new BytesBuilder(BinaryType.BINARY, size, metadataBytes);
        BytesBuilder values = new BytesBuilder(BinaryType.BINARY, size, valueBytes);
        for (int row = 0; row < size; row++) {
            int value = variants.start(row) + lengths[row];
            metadata.append(data, variants.start(row), lengths[row]);
            values.append(data, value, variants.isNull(row) ? 0 : variants.end(row) - value);
        }
        return new StructVector(GROUP, size, List.of(values.build(), metadata.build()), variants.validity());
    }
}
