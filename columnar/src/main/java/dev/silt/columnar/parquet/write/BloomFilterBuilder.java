package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.LongDictionary;
import dev.silt.columnar.parquet.encoding.BloomHash;
import dev.silt.columnar.parquet.schema.LeafColumn;
import dev.silt.columnar.parquet.write.Shredder.Piece;
import dev.silt.columnar.vector.LongVector;
import io.delta.kernel.types.LongType;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.format.BloomFilterAlgorithm;
import org.apache.parquet.format.BloomFilterCompression;
import org.apache.parquet.format.BloomFilterHash;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.SplitBlockAlgorithm;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Uncompressed;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.XxHash;
import org.jspecify.annotations.Nullable;

/** Builds one column chunk's bloom filter. It collects distinct hashes first, so that the filter is sized for them. */
final class BloomFilterBuilder {
    private static final double FALSE_POSITIVES = 0.01;

    private final Type type;
    private final BlockSplitBloomFilter hasher = new BlockSplitBloomFilter(0);
    private final LongDictionary hashes = new LongDictionary();

    private BloomFilterBuilder(Type type) {
        this.type = type;
    }

    static @Nullable BloomFilterBuilder ifWanted(LeafColumn column, ParquetOptions options) {
        boolean wanted = options.bloomFilters().contains(column.path()) && column.physicalType() != Type.BOOLEAN;
        return wanted ? new BloomFilterBuilder(column.physicalType()) : null;
    }

    void add(Piece piece) {
        long[] added = new long[piece.count()];
        int[] rows = piece.rows();
        for (int i = 0; i < added.length; i++) {
            added[i] = BloomHash.of(hasher, type, piece.vector(), rows == null ? piece.first() + i : rows[i]);
        }
        hashes.intern(added, 0, added.length, new int[added.length], 0);
    }

    /** An upper bound for the size of the filter, which is rounded up to a power of two. */
    long mostBytes() {
        return 2L * BlockSplitBloomFilter.optimalNumOfBits(Math.max(1, hashes.size()), FALSE_POSITIVES) / Byte.SIZE
                + 64;
    }

    long heapBytes() {
        return hashes.heapBytes();
    }

    /** Returns the serialized filter: its header and then its bit set. */
    byte[] build() {
        BlockSplitBloomFilter filter = new BlockSplitBloomFilter(
                BlockSplitBloomFilter.optimalNumOfBits(Math.max(1, hashes.size()), FALSE_POSITIVES) / Byte.SIZE);
        LongVector distinct = hashes.entries(LongType.LONG, hashes.size());
        for (int i = 0; i < distinct.size(); i++) {
            filter.insertHash(distinct.getLong(i));
        }
        BloomFilterHeader header = new BloomFilterHeader(
                filter.getBitsetSize(),
                BloomFilterAlgorithm.BLOCK(new SplitBlockAlgorithm()),
                BloomFilterHash.XXHASH(new XxHash()),
                BloomFilterCompression.UNCOMPRESSED(new Uncompressed()));
        return Thrift.bytes(header, (structure, out) -> {
            Util.writeBloomFilterHeader(structure, out);
            filter.writeTo(out);
        });
    }
}
