package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.BytesDictionary;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.parquet.encoding.PlainEncoder;
import dev.silt.columnar.parquet.schema.LeafColumn;
import dev.silt.columnar.parquet.write.Shredder.Piece;
import dev.silt.columnar.vector.BytesVector;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

/**
 * The page values of a string, binary or wide decimal column. Without a dictionary, they are collected as an array of
 * lengths and a separate buffer of bytes.
 */
final class BytesPageValues extends PageValues {
    private BytesRange range;

    BytesPageValues(LeafColumn column, ParquetOptions options, ChunkDictionary dictionary, Scratch scratch) {
        super(column, options, dictionary, scratch);
        range = new BytesRange(column);
    }

    /** Puts the lengths of {@code count} neighbouring values into {@code lengths} from {@code at}. */
    static void lengths(int[] offsets, int first, int count, long[] lengths, int at) {
        for (int i = 0; i < count; i++) {
            lengths[at + i] = (long) offsets[first + i + 1] - offsets[first + i];
        }
    }

    @Override
    void startPage() {
        super.startPage();
        range = new BytesRange(column);
        scratch.valueBytes.resize(0);
    }

    @Override
    void intern(Piece piece, int[] ids) {
        BytesVector source = (BytesVector) piece.vector();
        ((BytesDictionary) dictionary.table()).intern(source, entries(source, piece), piece.count(), ids, count);
    }

    @Override
    void collect(Piece piece) {
        BytesVector source = (BytesVector) piece.vector();
        int[] entries = entries(source, piece);
        int[] offsets = source.offsets();
        long[] lengths = scratch.longs(count + piece.count());
        range.add(source, entries, piece.count());
        if (piece.rows() == null && source.ids() == null) {
            int start = offsets[piece.first()];
            lengths(offsets, piece.first(), piece.count(), lengths, count);
            scratch.valueBytes.write(source.data(), start, offsets[piece.first() + piece.count()] - start);
        } else {
            copy(offsets, source.data(), entries, piece.count(), lengths, count, scratch.valueBytes);
        }
    }

    /** The piece's values, as indexes into the source's offsets. */
    private int[] entries(BytesVector source, Piece piece) {
        int[] rows = piece.rows();
        int[] ids = source.ids();
        if (ids == null) {
            return rows == null ? scratch.sequence(piece.first(), piece.count()) : rows;
        }
        int[] entries = scratch.entries.get(piece.count());
        if (rows == null) {
            System.arraycopy(ids, piece.first(), entries, 0, piece.count());
        } else {
            Gather.ints(ids, rows, 0, piece.count(), entries, 0);
        }
        return entries;
    }

    /** Copies the values at {@code entries}, with one copy for each run that is contiguous in the source. */
    private static void copy(
            int[] offsets, byte[] data, int[] entries, int count, long[] lengths, int at, ByteSink out) {
        int spanStart = 0;
        int spanEnd = 0;
        for (int i = 0; i < count; i++) {
            int start = offsets[entries[i]];
            if (start != spanEnd) {
                out.write(data, spanStart, spanEnd - spanStart);
                spanStart = start;
            }
            spanEnd = offsets[entries[i] + 1];
            lengths[at + i] = (long) spanEnd - start;
        }
        out.write(data, spanStart, spanEnd - spanStart);
    }

    @Override
    long directBytes() {
        return scratch.valueBytes.size();
    }

    @Override
    ValueRange directRange() {
        return range;
    }

    @Override
    Encoding writeDirect(ByteSink out) {
        ByteSink bytes = scratch.valueBytes;
        if (options.plainEncodings() || column.physicalType() != Type.BYTE_ARRAY) {
            PlainEncoder.encode(column.physicalType(), bytes.array(), scratch.longs(count), count, out);
            return Encoding.PLAIN;
        }
        scratch.prefixEncoder.encode(bytes, scratch.longs(count), count, out);
        return Encoding.DELTA_BYTE_ARRAY;
    }
}
