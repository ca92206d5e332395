package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.BytesDictionary;
import dev.silt.columnar.compute.Dictionary;
import dev.silt.columnar.parquet.encoding.PlainEncoder;
import dev.silt.columnar.parquet.schema.LeafColumn;
import dev.silt.columnar.parquet.write.Shredder.Piece;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Vector;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

/** The values of a string, binary or wide decimal column. Without a dictionary, lengths are kept apart from bytes. */
final class BytesPageValues extends PageValues {
    /** What compression is taken to leave of a value's bytes, and what its length costs. */
    private static final double COMPRESSED_SHARE = 0.5;

    private static final double LENGTH_COST = 0.3;

    /** Up to this size, a page's bounds come from the dictionary entries that it uses rather than from every value. */
    private static final int SMALL_DICTIONARY = 1 << 13;

    private final BytesDictionary dictionary;
    private BytesRange range;

    BytesPageValues(LeafColumn column, ParquetOptions options, Scratch scratch) {
        super(column, options, scratch);
        dictionary = scratch.bytesDictionary;
        range = new BytesRange(column);
    }

    @Override
    Dictionary dictionary() {
        return dictionary;
    }

    @Override
    void clear() {
        range = new BytesRange(column);
        scratch.valueBytes.resize(0);
    }

    @Override
    void collect(Piece piece) {
        BytesVector source = (BytesVector) piece.vector();
        int[] entries = entries(source, piece);
        if (useDictionary) {
            dictionary.intern(source, entries, piece.count(), scratch.ids.get(count + piece.count()), count);
        } else {
            range.add(source, entries, piece.count());
            copy(source, entries, piece.count());
        }
    }

    private int[] entries(BytesVector source, Piece piece) {
        int[] rows = piece.rows();
        int[] ids = source.ids();
        if (rows != null && ids == null) {
            return rows;
        }
        int[] entries = scratch.entries.get(piece.count());
        if (rows == null || ids == null) {
            BytesDictionary.entriesOf(source, piece.first(), piece.count(), entries);
        } else {
            for (int i = 0; i < piece.count(); i++) {
                entries[i] = ids[rows[i]];
            }
        }
        return entries;
    }

    /** Copies values that lie end to end in the source in one go. */
    private void copy(BytesVector source, int[] entries, int added) {
        int[] offsets = source.offsets();
        long[] lengths = scratch.longs(count + added);
        int spanStart = 0;
        int spanEnd = 0;
        for (int i = 0; i < added; i++) {
            int start = offsets[entries[i]];
            if (start != spanEnd) {
                scratch.valueBytes.write(source.data(), spanStart, spanEnd - spanStart);
                spanStart = start;
            }
            spanEnd = offsets[entries[i] + 1];
            lengths[count + i] = (long) spanEnd - start;
        }
        scratch.valueBytes.write(source.data(), spanStart, spanEnd - spanStart);
    }

    @Override
    long directBytes() {
        return scratch.valueBytes.size();
    }

    @Override
    ValueRange range() {
        if (useDictionary) {
            int[] ids = scratch.ids.get(count);
            int[] distinct = scratch.entries.get(count + 1);
            int found =
                    dictionary.size() <= SMALL_DICTIONARY ? usedEntries(ids, distinct) : withoutRepeats(ids, distinct);
            range.add(dictionary.entries(column.type(), dictionary.size()), distinct, found);
        }
        return range;
    }

    private int usedEntries(int[] ids, int[] into) {
        byte[] used = new byte[dictionary.size()];
        for (int i = 0; i < count; i++) {
            used[ids[i]] = 1;
        }
        int found = 0;
        for (int id = 0; id < used.length; id++) {
            into[found] = id;
            found += used[id];
        }
        return found;
    }

    private int withoutRepeats(int[] ids, int[] into) {
        int found = 0;
        int previous = -1;
        for (int i = 0; i < count; i++) {
            into[found] = ids[i];
            found += ids[i] == previous ? 0 : 1;
            previous = ids[i];
        }
        return found;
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

    @Override
    void writePlain(Vector values, ByteSink out) {
        BytesVector entries = (BytesVector) values;
        long[] lengths = scratch.longs(entries.size());
        for (int i = 0; i < entries.size(); i++) {
            lengths[i] = (long) entries.end(i) - entries.start(i);
        }
        PlainEncoder.encode(column.physicalType(), entries.data(), lengths, entries.size(), out);
    }

    @Override
    double directCost() {
        return COMPRESSED_SHARE * dictionary.valueBytes() / dictionary.size() + LENGTH_COST;
    }

    @Override
    double entryCost() {
        return directCost();
    }
}
