package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.parquet.encoding.Compressor;
import dev.silt.columnar.parquet.schema.LeafColumn;
import dev.silt.columnar.parquet.write.EncodedChunk.Page;
import dev.silt.columnar.vector.BytesVector;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;
import org.apache.parquet.format.PageHeader;

/**
 * The strings or binary values that one large row has in a column. They get a PLAIN page of their own, and are streamed
 * from their vector into the codec, because an ordinary page would make three copies of them.
 */
final class LargeValues {
    private static final int BUFFER_BYTES = 64 << 10;

    private final BytesVector vector;
    private final int[] rows;

    LargeValues(Shredder.Piece piece) {
        vector = (BytesVector) piece.vector();
        int[] listed = piece.rows();
        rows = new int[piece.count()];
        Arrays.setAll(rows, i -> listed == null ? piece.first() + i : listed[i]);
    }

    long bytes() {
        return Arrays.stream(rows).mapToLong(this::length).sum();
    }

    ValueRange range(LeafColumn column) {
        int[] ids = vector.ids();
        ValueRange range = ValueRange.empty(column);
        range.add(
                vector,
                ids == null ? rows : Arrays.stream(rows).map(row -> ids[row]).toArray(),
                rows.length);
        return range;
    }

    /** Compresses the page, and completes its header. {@code breaks} are the ends of both kinds of levels. */
    Page compress(Compressor compressor, PageHeader header, ByteSink levels, int[] breaks) {
        ByteSink before = new ByteSink();
        boolean isVersion2 = header.isSetData_page_header_v2();
        if (isVersion2) {
            PageCompression.copyLevels(header.getData_page_header_v2(), levels, breaks, before);
        }
        int size = Math.toIntExact((isVersion2 ? 0 : levels.size()) + bytes() + (long) Integer.BYTES * rows.length);
        PageBody.Builder body = new PageBody.Builder();
        CheckedOutputStream stored = new CheckedOutputStream(body, new CRC32());
        try {
            stored.write(before.array(), 0, before.size());
            try (OutputStream out = new BufferedOutputStream(compressor.stream(stored, size), BUFFER_BYTES)) {
                out.write(levels.array(), 0, isVersion2 ? 0 : levels.size());
                writeValues(out);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return PageCompression.page(header, before.size() + size, body.build(), stored.getChecksum());
    }

    private void writeValues(OutputStream out) throws IOException {
        ByteBuffer length = ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (int row : rows) {
            out.write(length.putInt(0, length(row)).array());
            // Native code blocks garbage collection while it reads an array, so pass it small pieces.
            for (int at = vector.start(row); at < vector.end(row); at += BUFFER_BYTES) {
                out.write(vector.data(), at, Math.min(BUFFER_BYTES, vector.end(row) - at));
            }
        }
    }

    private int length(int row) {
        return vector.end(row) - vector.start(row);
    }
}
