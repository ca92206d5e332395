package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.Dictionary;
import dev.silt.columnar.compute.LongDictionary;
import dev.silt.columnar.parquet.encoding.DeltaEncoder;
import dev.silt.columnar.parquet.encoding.PlainEncoder;
import dev.silt.columnar.parquet.schema.LeafColumn;
import dev.silt.columnar.parquet.write.Shredder.Piece;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

/** The values of a fixed-width column. Without a dictionary, integers are delta-encoded where that is smaller. */
final class LongPageValues extends PageValues {
    private static final int SAMPLE = 1025;

    private final LongDictionary dictionary;
    private final Type type;
    private final int width;
    private LongRange range;
    private double deltaCost = Double.NaN;

    LongPageValues(LeafColumn column, ParquetOptions options, Scratch scratch) {
        super(column, options, scratch);
        dictionary = scratch.longDictionary;
        type = column.physicalType();
        width = type == Type.INT64 || type == Type.DOUBLE ? Long.BYTES : Integer.BYTES;
        range = new LongRange(column);
        useDictionary = type != Type.BOOLEAN;
        if (options.plainEncodings() || (type != Type.INT32 && type != Type.INT64)) {
            deltaCost = Double.POSITIVE_INFINITY;
        }
    }

    @Override
    Dictionary dictionary() {
        return dictionary;
    }

    @Override
    void clear() {
        range = new LongRange(column);
    }

    @Override
    void collect(Piece piece) {
        long[] values = ((LongVector) piece.vector()).values();
        int from = piece.first();
        int[] rows = piece.rows();
        if (rows != null || !useDictionary) {
            int at = useDictionary ? 0 : count;
            long[] page = scratch.longs(at + piece.count());
            if (rows == null) {
                System.arraycopy(values, from, page, at, piece.count());
            } else {
                gather(values, rows, piece.count(), page, at);
            }
            values = page;
            from = at;
        }
        range.add(values, from, piece.count());
        if (useDictionary) {
            int known = dictionary.size();
            dictionary.intern(values, from, piece.count(), scratch.ids.get(count + piece.count()), count);
            if (Double.isNaN(deltaCost) && dictionary.size() > Math.max(1, known)) {
                sampleDeltaCost(values, from, Math.min(piece.count(), SAMPLE));
            }
        }
    }

    private static void gather(long[] values, int[] rows, int count, long[] into, int at) {
        for (int i = 0; i < count; i++) {
            into[at + i] = values[rows[i]];
        }
    }

    private void sampleDeltaCost(long[] values, int from, int sample) {
        scratch.page.resize(0);
        DeltaEncoder.encode(values, from, sample, type == Type.INT32, scratch.page);
        deltaCost = (double) scratch.page.size() / sample;
    }

    @Override
    long directBytes() {
        return (long) count * width;
    }

    @Override
    ValueRange range() {
        return range;
    }

    @Override
    Encoding writeDirect(ByteSink out) {
        long[] values = scratch.longs(count);
        if (Double.isFinite(deltaCost)) {
            int start = out.size();
            DeltaEncoder.encode(values, 0, count, type == Type.INT32, out);
            if (out.size() - start < directBytes()) {
                return Encoding.DELTA_BINARY_PACKED;
            }
            out.resize(start);
        }
        PlainEncoder.encode(type, values, count, out);
        return Encoding.PLAIN;
    }

    @Override
    void writePlain(Vector values, ByteSink out) {
        PlainEncoder.encode(type, ((LongVector) values).values(), values.size(), out);
    }

    @Override
    double directCost() {
        return Math.min(deltaCost, width);
    }

    @Override
    double entryCost() {
        return Math.min(deltaCost + 1, width);
    }
}
