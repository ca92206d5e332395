package dev.silt.columnar.sort;

import com.github.luben.zstd.Zstd;
import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.memory.SpillFile;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A large row in a spill file. Its long values are written and read in pieces, straight from and to their arrays,
 * because a {@link BlockFormat} block would make several copies of them. The rest of the row is an ordinary block.
 */
final class SpilledLargeRow {
    private static final int LEAST_VALUE_BYTES = 64 << 10;
    private static final int PIECE_BYTES = 256 << 10;
    private static final int LEVEL = -1;

    private final SpillFile file;
    /** For each column of bytes in turn, its values, or null if they are in the block. */
    private final List<@Nullable Column> columns = new ArrayList<>();

    private final Stored block;

    private record Column(Stored offsets, Stored data) {}

    /** An array, as compressed pieces that follow one another. */
    private record Stored(long position, int length, int[] pieceLengths) {}

    /** Appends a row to the file. */
    SpilledLargeRow(Slice row, SpillFile file) {
        this.file = file;
        ByteSink rest = new ByteSink();
        BlockFormat.write(List.of(Slice.of(withoutValues(row))), rest);
        block = write(rest.array(), rest.size());
    }

    Vector read(DataType type) {
        return withValues(
                BlockFormat.read(type, ByteBuffer.wrap(read(block)).order(ByteOrder.LITTLE_ENDIAN)),
                columns.iterator());
    }

    private Vector withoutValues(Slice slice) {
        Vector vector = slice.vector();
        int size = slice.size();
        long[] validity = Concat.validity(List.of(slice), size);
        if (vector instanceof StructVector struct) {
            List<Vector> fields = new ArrayList<>();
            for (int i = 0; i < struct.fields().size(); i++) {
                fields.add(withoutValues(slice.field(i)));
            }
            return new StructVector(struct.structType(), size, fields, validity);
        }
        if (vector instanceof ListVector list) {
            int[] offsets = new int[size + 1];
            Arrays.setAll(offsets, i -> list.offsets()[slice.from() + i] - list.offsets()[slice.from()]);
            return new ListVector(list.type(), size, offsets, withoutValues(slice.elements()), validity);
        }
        if (vector instanceof BytesVector && slice.bytes() >= LEAST_VALUE_BYTES) {
            BytesVector flat = Concat.flat(vector.type(), List.of(slice), size, null);
            ByteBuffer offsets = ByteBuffer.allocate((size + 1) * Integer.BYTES);
            offsets.asIntBuffer().put(flat.offsets(), 0, size + 1);
            columns.add(
                    new Column(write(offsets.array(), offsets.capacity()), write(flat.data(), flat.offsets()[size])));
            return new BytesVector(vector.type(), size, new int[size + 1], new byte[0], validity);
        }
        if (vector instanceof BytesVector) {
            columns.add(null);
        }
        return Concat.of(vector.type(), List.of(slice));
    }

    private Vector withValues(Vector vector, Iterator<@Nullable Column> next) {
        if (vector instanceof StructVector struct) {
            List<Vector> fields = new ArrayList<>();
            for (Vector field : struct.fields()) {
                fields.add(withValues(field, next));
            }
            return new StructVector(struct.structType(), struct.size(), fields, struct.validity());
        }
        if (vector instanceof ListVector list) {
            return new ListVector(
                    list.type(), list.size(), list.offsets(), withValues(list.elements(), next), list.validity());
        }
        Column values = vector instanceof BytesVector ? next.next() : null;
        if (values == null || vector.size() == 0) {
            return vector;
        }
        int[] offsets = new int[vector.size() + 1];
        ByteBuffer.wrap(read(values.offsets())).asIntBuffer().get(offsets);
        return new BytesVector(vector.type(), vector.size(), offsets, read(values.data()), vector.validity());
    }

    private Stored write(byte[] bytes, int length) {
        int[] pieceLengths = new int[(length + PIECE_BYTES - 1) / PIECE_BYTES];
        byte[] piece = new byte[(int) Zstd.compressBound(Math.min(length, PIECE_BYTES))];
        long position = 0;
        for (int i = 0; i < pieceLengths.length; i++) {
            int from = i * PIECE_BYTES;
            pieceLengths[i] = (int) Zstd.compressByteArray(
                    piece, 0, piece.length, bytes, from, Math.min(PIECE_BYTES, length - from), LEVEL, true);
            long at = file.append(Arrays.copyOf(piece, pieceLengths[i]));
            position = i == 0 ? at : position;
        }
        return new Stored(position, length, pieceLengths);
    }

    private byte[] read(Stored stored) {
        byte[] bytes = new byte[stored.length()];
        long position = stored.position();
        int at = 0;
        for (int length : stored.pieceLengths()) {
            at += (int) Zstd.decompressByteArray(bytes, at, bytes.length - at, file.read(position, length), 0, length);
            position += length;
        }
        return bytes;
    }
}
