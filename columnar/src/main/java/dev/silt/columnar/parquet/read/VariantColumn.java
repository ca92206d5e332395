package dev.silt.columnar.parquet.read;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.parquet.encoding.DamagedDataException;
import dev.silt.columnar.parquet.schema.FileField;
import dev.silt.columnar.variant.VariantBytes;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BytesBuilder;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.VariantType;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Set;
import org.apache.parquet.format.Type;
import org.apache.parquet.variant.ImmutableMetadata;
import org.apache.parquet.variant.VariantBuilder;
import org.jspecify.annotations.Nullable;

/** Reads a variant column, shredded or not. Its Parquet group is read as a struct, from which this builds variants. */
final class VariantColumn {
    private static final String METADATA = "metadata";

    private final ShreddedValue value;
    private final StructType stored;

    VariantColumn(FileField group) {
        DamagedDataException.check(
                group.children().stream().anyMatch(field -> field.name().equals(METADATA)),
                "a variant has no metadata");
        value = new ShreddedValue(group);
        stored = value.stored().add(new StructField(METADATA, BinaryType.BINARY, true));
    }

    /** Whether a group has binary metadata, and no fields but a variant's. */
    static boolean fits(FileField group) {
        return group.children().stream()
                        .anyMatch(field -> field.name().equals(METADATA)
                                && field.element().getType() == Type.BYTE_ARRAY
                                && !field.element().isSetConverted_type())
                && group.children().stream()
                        .allMatch(field -> Set.of(METADATA, "value", ShreddedValue.TYPED_VALUE)
                                .contains(field.name()));
    }

    /** Returns the struct type to read the group as. */
    StructType stored() {
        return stored;
    }

    Vector assemble(StructVector groups) {
        BytesVector metadata = (BytesVector) groups.field(stored.length() - 1);
        int size = groups.size();
        BytesBuilder variants = new BytesBuilder(
                VariantType.VARIANT, size, (int) Math.min(Batch.TARGET_BYTES, groups.fullBytes(0, size)));
        Keys keys = null;
        try {
            for (int row = 0; row < size; row++) {
                if (groups.isNull(row)) {
                    variants.appendNull();
                    continue;
                }
                DamagedDataException.check(!metadata.isNull(row), "a variant has no metadata");
                int start = metadata.start(row);
                int length = VariantBytes.metadataLength(metadata.data(), start, metadata.end(row));
                ByteBuffer encoded = value.unshredded(groups, row);
                if (encoded == null) {
                    keys = Keys.of(keys, metadata.data(), start, start + length);
                    VariantBuilder builder = new VariantBuilder(keys.dictionary);
                    value.append(groups, row, keys.bytes, builder);
                    encoded = builder.encodedValue();
                }
                int total = length + encoded.remaining();
                byte[] into = variants.reserve(total);
                System.arraycopy(metadata.data(), start, into, variants.position(), length);
                encoded.get(into, variants.position() + length, total - length);
                variants.endValue(total);
            }
        } catch (BadInputException
                | BufferUnderflowException
                | IllegalArgumentException
                | IllegalStateException
                | IndexOutOfBoundsException
                | UnsupportedOperationException e) {
            throw new DamagedDataException("a variant is not in Parquet's variant encoding", e);
        }
        return variants.build();
    }

    /** A variant's metadata with its keys decoded. It is cached, because consecutive rows usually have the same. */
    private static final class Keys {
        final byte[] bytes;
        final ImmutableMetadata dictionary;

        private Keys(byte[] bytes) {
            this.bytes = bytes;
            dictionary = new ImmutableMetadata(ByteBuffer.wrap(bytes));
        }

        static Keys of(@Nullable Keys last, byte[] data, int start, int end) {
            return last != null && Arrays.equals(last.bytes, 0, last.bytes.length, data, start, end)
                    ? last
                    : new Keys(Arrays.copyOfRange(data, start, end));
        }
    }
}
