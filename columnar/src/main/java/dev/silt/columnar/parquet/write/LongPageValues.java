package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.LongDictionary;
import dev.silt.columnar.parquet.encoding.DeltaEncoder;
import dev.silt.columnar.parquet.encoding.PlainEncoder;
import dev.silt.columnar.parquet.schema.LeafColumn;
import dev.silt.columnar.parquet.write.Shredder.Piece;
import dev.silt.columnar.vector.LongVector;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

/** The values of a fixed-width column. Without a dictionary, integers are delta-encoded where that is smaller. */
final class LongPageValues extends PageValues {
    private static final int SAMPLE = 1025;

    private final Type type;
    private LongRange range;

    LongPageValues(LeafColumn column, ParquetOptions options, ChunkDictionary dictionary, Scratch scratch) {
        super(column, options, dictionary, scratch);
        type = column.physicalType();
        range = new LongRange(column);
    }

    @Override
    void startPage() {
        super.startPage();
        range = new LongRange(column);
    }

    @Override
    void intern(Piece piece, int[] ids) {
        long[] values = ((LongVector) piece.vector()).values();
        int from = piece.first();
        if (piece.rows() != null) {
            values = copy(piece, 0);
            from = 0;
        }
        LongDictionary table = (LongDictionary) dictionary.table();
        table.intern(values, from, piece.count(), ids, count);
        if (Double.isNaN(dictionary.deltaCost()) && table.size() > 1 && piece.count() > 0) {
            int sample = Math.min(piece.count(), SAMPLE);
            scratch.page.resize(0);
            DeltaEncoder.encode(values, from, sample, type == Type.INT32, scratch.page);
            dictionary.setDeltaCost((double) scratch.page.size() / sample);
        }
    }

    @Override
    void collect(Piece piece) {
        range.add(copy(piece, count), count, piece.count());
    }

    /** Copies a piece into the scratch's longs, and returns those. */
    private long[] copy(Piece piece, int at) {
        long[] values = ((LongVector) piece.vector()).values();
        long[] page = scratch.longs(at + piece.count());
        int[] rows = piece.rows();
        if (rows == null) {
            System.arraycopy(values, piece.first(), page, at, piece.count());
        } else {
            Gather.longs(values, rows, 0, piece.count(), page, at);
        }
        return page;
    }

    @Override
    long directBytes() {
        return (long) count * dictionary.width();
    }

    @Override
    ValueRange directRange() {
        return range;
    }

    @Override
    Encoding writeDirect(ByteSink out) {
        long[] values = scratch.longs(count);
        if (Double.isFinite(dictionary.deltaCost())) {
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
}
