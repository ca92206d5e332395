package dev.silt.columnar.sort;

import com.github.luben.zstd.Zstd;
import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Constants;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.RowSpan;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.compute.Words;
import dev.silt.columnar.memory.BytePool;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Serializes rows as one block of a spill file or a shuffle. The format is not stable across releases. */
public final class BlockFormat {
    private static final int LEVEL = -1;

    /** Written in place of a column's row count to mark a constant. The real count and a single row follow. */
    private static final int CONSTANT = Integer.MIN_VALUE;

    // Tags for the two layouts of a column of bytes: plain values, or dictionary ids.
    private static final int FLAT = 0;
    private static final int IDS = 1;

    /** Ids are kept only from a dictionary of up to this many entries for each row. */
    private static final long ENTRIES_PER_ROW = 16;

    private BlockFormat() {}

    public static byte[] write(Slice rows) {
        ByteSink out = new ByteSink();
        write(RowSpan.of(List.of(rows)), out);
        return compress(out);
    }

    /** Appends the rows without compression, growing the sink at most once for most rows. */
    static void write(RowSpan rows, ByteSink out) {
        out.reserve((int) (rows.bytes() + rows.bytes() / 16));
        write(rows.slices(), out);
    }

    /** Compresses written rows into a block for {@link #read(DataType, byte[])}. */
    static byte[] compress(ByteSink out) {
        byte[] room = BytePool.take(Math.toIntExact(Zstd.compressBound(out.size())));
        byte[] block = Arrays.copyOf(
                room, (int) Zstd.compressByteArray(room, 0, room.length, out.array(), 0, out.size(), LEVEL, true));
        BytePool.give(room);
        return block;
    }

    public static Vector read(DataType type, byte[] block) {
        int length = (int) Zstd.getFrameContentSize(block);
        byte[] bytes = BytePool.take(length);
        Zstd.decompressByteArray(bytes, 0, length, block, 0, block.length);
        Vector rows = read(type, ByteBuffer.wrap(bytes, 0, length).order(ByteOrder.LITTLE_ENDIAN));
        BytePool.give(bytes);
        return rows;
    }

    /** Appends the rows without compression. */
    public static void write(List<Slice> slices, ByteSink out) {
        int size = 0;
        for (Slice slice : slices) {
            size += slice.size();
        }
        Vector constant = Constants.shared(slices);
        if (constant == null) {
            writeRows(slices, size, out);
        } else {
            out.writeFixed(CONSTANT, Integer.BYTES);
            out.writeFixed(size, Integer.BYTES);
            writeRows(List.of(Slice.of(constant.repeated(1))), 1, out);
        }
    }

    private static void writeRows(List<Slice> slices, int size, ByteSink out) {
        long[] validity = Concat.validity(slices, size);
        out.writeFixed(validity == null ? size : ~size, Integer.BYTES);
        if (validity != null) {
            out.append(validity.length * Long.BYTES).asLongBuffer().put(validity);
        }
        Vector first = slices.get(0).vector();
        if (first instanceof StructVector struct) {
            for (int i = 0; i < struct.fields().size(); i++) {
                int field = i;
                write(slices.stream().map(slice -> slice.field(field)).toList(), out);
            }
        } else if (first instanceof LongVector) {
            writeLongs(slices, size, out);
        } else if (first instanceof ListVector) {
            for (Slice slice : slices) {
                writeLengths(((ListVector) slice.vector()).offsets(), slice.from(), slice.to(), out);
            }
            write(slices.stream().map(Slice::elements).toList(), out);
        } else if (!writeIds(slices, size, out)) {
            out.write(FLAT);
            boolean isFlat = slices.stream().allMatch(slice -> ((BytesVector) slice.vector()).dictionary() == null);
            List<Slice> flat = isFlat ? slices : List.of(Slice.of(Concat.flat(first.type(), slices, size, null)));
            for (Slice slice : flat) {
                writeLengths(((BytesVector) slice.vector()).offsets(), slice.from(), slice.to(), out);
            }
            for (Slice slice : flat) {
                BytesVector values = (BytesVector) slice.vector();
                int start = values.offsets()[slice.from()];
                out.write(values.data(), start, values.offsets()[slice.to()] - start);
            }
        }
    }

    /** Writes each value minus the smallest, in the fewest bytes that hold them all, so there is less to compress. */
    private static void writeLongs(List<Slice> slices, int size, ByteSink out) {
        long[] range = {Long.MAX_VALUE, Long.MIN_VALUE};
        for (Slice slice : slices) {
            widen(((LongVector) slice.vector()).values(), slice.from(), slice.to(), range);
        }
        int width = Long.BYTES - Long.numberOfLeadingZeros(range[1] - range[0]) / Byte.SIZE;
        out.write(width);
        out.writeFixed(range[0], Long.BYTES);
        // Reserve eight extra bytes, so that the last value can be written and read as a whole long.
        byte[] into = out.reserve(size * width + Long.BYTES);
        int at = out.size();
        for (Slice slice : slices) {
            pack(((LongVector) slice.vector()).values(), slice.from(), slice.to(), range[0], width, into, at);
            at += slice.size() * width;
        }
        out.resize(at);
        out.writeFixed(0, Long.BYTES);
    }

    private static void widen(long[] values, int from, int to, long[] range) {
        long min = range[0];
        long max = range[1];
        for (int row = from; row < to; row++) {
            min = Math.min(min, values[row]);
            max = Math.max(max, values[row]);
        }
        range[0] = min;
        range[1] = max;
    }

    private static void pack(long[] values, int from, int to, long base, int width, byte[] into, int start) {
        for (int row = from, at = start; row < to; row++, at += width) {
            Words.set(into, at, values[row] - base);
        }
    }

    private static long[] readPacked(ByteBuffer in, int size) {
        int width = in.get();
        long base = in.getLong();
        long mask = width == 0 ? 0 : -1L >>> (Long.SIZE - width * Byte.SIZE);
        long[] values = new long[size];
        for (int row = 0, at = in.position(); row < size; row++, at += width) {
            values[row] = base + (in.getLong(at) & mask);
        }
        in.position(in.position() + size * width + Long.BYTES);
        return values;
    }

    /**
     * If the rows share a small dictionary, writes their ids and the entries that they use. Otherwise writes nothing
     * and returns false.
     */
    private static boolean writeIds(List<Slice> slices, int size, ByteSink out) {
        BytesVector dictionary = ((BytesVector) slices.get(0).vector()).dictionary();
        if (dictionary == null
                || size < 2
                || dictionary.size() > ENTRIES_PER_ROW * size
                || slices.stream().anyMatch(slice -> ((BytesVector) slice.vector()).dictionary() != dictionary)) {
            return false;
        }
        // One more than each entry's new id, or 0 while it is unused.
        int[] renumbered = new int[dictionary.size()];
        int[] used = new int[Math.min(size, dictionary.size())];
        int usedCount = 0;
        long[] ids = new long[size];
        int at = 0;
        for (Slice slice : slices) {
            int[] own = Objects.requireNonNull(((BytesVector) slice.vector()).ids());
            for (int row = slice.from(); row < slice.to(); row++, at++) {
                if (!slice.vector().isNull(row)) {
                    if (renumbered[own[row]] == 0) {
                        used[usedCount] = own[row];
                        renumbered[own[row]] = ++usedCount;
                    }
                    ids[at] = renumbered[own[row]] - 1L;
                }
            }
        }
        if (usedCount == 0) {
            return false;
        }
        out.write(IDS);
        writeLongs(List.of(Slice.of(LongVector.of(LongType.LONG, ids))), size, out);
        writeRows(List.of(Slice.of(Gather.rows(dictionary, used, 0, usedCount))), usedCount, out);
        return true;
    }

    private static void writeLengths(int[] offsets, int from, int to, ByteSink out) {
        ByteBuffer lengths = out.append((to - from) * Integer.BYTES);
        for (int row = from; row < to; row++) {
            lengths.putInt(offsets[row + 1] - offsets[row]);
        }
    }

    /** Reads rows that were written without compression, from a little-endian buffer. */
    public static Vector read(DataType type, ByteBuffer in) {
        int header = in.getInt();
        if (header == CONSTANT) {
            int rows = in.getInt();
            return read(type, in).repeated(rows);
        }
        int size = header < 0 ? ~header : header;
        long[] validity = header < 0 ? readLongs(in, Bits.words(size)) : null;
        if (type instanceof StructType struct) {
            List<Vector> fields = new ArrayList<>();
            for (int i = 0; i < struct.length(); i++) {
                fields.add(read(struct.at(i).getDataType(), in));
            }
            return new StructVector(struct, size, fields, validity);
        }
        Kind kind = Kind.of(type);
        if (!kind.isBytes() && !kind.isNested()) {
            return new LongVector(type, size, readPacked(in, size), validity);
        }
        if (kind.isBytes() && in.get() == IDS) {
            int[] ids = new int[size];
            Gather.narrow(readPacked(in, size), 0, size, ids, 0);
            return ((BytesVector) read(type, in)).select(size, ids, validity);
        }
        int[] offsets = new int[size + 1];
        in.asIntBuffer().get(offsets, 1, size);
        in.position(in.position() + size * Integer.BYTES);
        int total = Gather.accumulate(offsets);
        if (kind.isNested()) {
            return new ListVector(type, size, offsets, read(ListVector.elementType(type), in), validity);
        }
        byte[] data = new byte[total];
        in.get(data);
        return new BytesVector(type, size, offsets, data, validity);
    }

    private static long[] readLongs(ByteBuffer in, int count) {
        long[] values = new long[count];
        in.asLongBuffer().get(values);
        in.position(in.position() + count * Long.BYTES);
        return values;
    }
}
