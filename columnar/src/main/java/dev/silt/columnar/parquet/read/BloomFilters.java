package dev.silt.columnar.parquet.read;

import dev.silt.columnar.parquet.encoding.BloomHash;
import dev.silt.columnar.parquet.schema.StoredType.Unit;
import dev.silt.columnar.parquet.schema.Widening;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Vector;
import java.util.Arrays;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Tests values against a column chunk's bloom filter. */
final class BloomFilters {
    private static final int HEADER_BYTES = 64;
    private static final int BLOCK_BYTES = 32;
    private static final int MOST_BYTES = 16 << 20;

    private BloomFilters() {}

    /** False only if the chunk has none of the values. */
    static boolean mightHoldAny(ParquetFile file, ColumnMetaData chunk, Leaf leaf, Vector values) {
        Type physical = leaf.stored().physical();
        boolean storedAsGiven = leaf.stored().unit() == Unit.AS_IS
                && leaf.calendar() == null
                && Widening.keepsBits(leaf.stored().type(), leaf.type())
                && (values instanceof BytesVector || physical == Type.INT32 || physical == Type.INT64);
        BlockSplitBloomFilter filter = storedAsGiven && chunk.isSetBloom_filter_offset() ? read(file, chunk) : null;
        if (filter == null) {
            return true;
        }
        for (int i = 0; i < values.size(); i++) {
            if (filter.findHash(BloomHash.of(filter, physical, values, i))) {
                return true;
            }
        }
        return false;
    }

    private static @Nullable BlockSplitBloomFilter read(ParquetFile file, ColumnMetaData chunk) {
        long offset = chunk.getBloom_filter_offset();
        int length = chunk.getBloom_filter_length();
        if (length > MOST_BYTES) {
            return null;
        }
        // Reading HEADER_BYTES cannot pass the end of the file, because the footer follows the filter.
        BufferedRange start = file.read(offset, Math.max(length, HEADER_BYTES));
        BloomFilterHeader header = new BloomFilterHeader();
        int headerBytes = Thrift.read(header, start, "a bloom filter");
        int size = header.getNumBytes();
        boolean known = header.getAlgorithm().isSetBLOCK()
                && header.getHash().isSetXXHASH()
                && header.getCompression().isSetUNCOMPRESSED();
        if (!known || size <= 0 || size > MOST_BYTES || size % BLOCK_BYTES != 0) {
            return null;
        }
        BufferedRange bits = file.read(offset + headerBytes, size, start);
        return new BlockSplitBloomFilter(Arrays.copyOfRange(bits.data(), bits.offset(), bits.offset() + size));
    }
}
