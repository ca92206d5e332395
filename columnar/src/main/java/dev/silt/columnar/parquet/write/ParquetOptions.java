package dev.silt.columnar.parquet.write;

import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.vector.ColumnPath;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.format.CompressionCodec;

/**
 * The settings with which Parquet files are written.
 *
 * @param level the ZSTD level
 * @param plainEncodings whether to use only PLAIN and dictionary encoding, for readers without the DELTA encodings
 * @param dataPageV2 whether to write version 2 data pages, which fewer engines read
 * @param rowGroupRows the target number of rows in a row group; memory and the file size may allow fewer
 * @param pageRows the most rows in a page. A page of short strings may have four times as many, and a page of one
 *     constant any number.
 * @param sortedBy the order to record in the footer; the caller guarantees it, and the writer does not check
 * @param bloomFilters the columns that get bloom filters
 * @param keyValues extra key-value metadata for the footer
 */
public record ParquetOptions(
        CompressionCodec codec,
        int level,
        boolean plainEncodings,
        boolean dataPageV2,
        int rowGroupRows,
        int pageRows,
        List<SortKey> sortedBy,
        Set<ColumnPath> bloomFilters,
        Map<String, String> keyValues)
        implements Serializable {
    public ParquetOptions {
        sortedBy = List.copyOf(sortedBy);
        bloomFilters = Set.copyOf(bloomFilters);
        keyValues = Map.copyOf(keyValues);
    }

    public static ParquetOptions defaults() {
        return new ParquetOptions(
                CompressionCodec.ZSTD, 3, false, false, 1 << 21, 1 << 15, List.of(), Set.of(), Map.of());
    }

    public ParquetOptions withCompression(CompressionCodec newCodec, int newLevel) {
        return new ParquetOptions(
                newCodec,
                newLevel,
                plainEncodings,
                dataPageV2,
                rowGroupRows,
                pageRows,
                sortedBy,
                bloomFilters,
                keyValues);
    }

    public ParquetOptions withPlainEncodings(boolean plain) {
        return new ParquetOptions(
                codec, level, plain, dataPageV2, rowGroupRows, pageRows, sortedBy, bloomFilters, keyValues);
    }

    public ParquetOptions withDataPageV2(boolean v2) {
        return new ParquetOptions(
                codec, level, plainEncodings, v2, rowGroupRows, pageRows, sortedBy, bloomFilters, keyValues);
    }

    public ParquetOptions withRows(int perRowGroup, int perPage) {
        return new ParquetOptions(
                codec, level, plainEncodings, dataPageV2, perRowGroup, perPage, sortedBy, bloomFilters, keyValues);
    }

    /** Returns a copy in which {@code metadata} replaces the extra footer metadata. */
    public ParquetOptions withKeyValues(Map<String, String> metadata) {
        return new ParquetOptions(
                codec, level, plainEncodings, dataPageV2, rowGroupRows, pageRows, sortedBy, bloomFilters, metadata);
    }

    public ParquetOptions withSortedBy(List<SortKey> keys) {
        return new ParquetOptions(
                codec, level, plainEncodings, dataPageV2, rowGroupRows, pageRows, keys, bloomFilters, keyValues);
    }

    public ParquetOptions withBloomFilters(Set<ColumnPath> columns) {
        return new ParquetOptions(
                codec, level, plainEncodings, dataPageV2, rowGroupRows, pageRows, sortedBy, columns, keyValues);
    }
}
