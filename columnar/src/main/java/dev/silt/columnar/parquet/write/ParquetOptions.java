package dev.silt.columnar.parquet.write;

import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.vector.ColumnPath;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.format.CompressionCodec;

/**
 * How files are written.
 *
 * @param level the ZSTD level
 * @param plainEncodings whether to keep to PLAIN and dictionaries, for readers without the DELTA encodings
 * @param dataPageV2 whether data pages have the second version of the format, which fewer engines read
 * @param rowGroupRows the rows to aim at in a row group; memory and the file size may allow fewer
 * @param pageRows the most rows in a page, though one of short texts may take four times as many, and one of a
 *     constant any number
 * @param sortedBy the order that the caller vouches for, which the footer then states
 * @param bloomFilters the columns that get bloom filters
 * @param keyValues further metadata for the footer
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

    /** These options with data pages of the second version, or of the first. */
    public ParquetOptions withDataPageV2(boolean v2) {
        return new ParquetOptions(
                codec, level, plainEncodings, v2, rowGroupRows, pageRows, sortedBy, bloomFilters, keyValues);
    }

    public ParquetOptions withRows(int perRowGroup, int perPage) {
        return new ParquetOptions(
                codec, level, plainEncodings, dataPageV2, perRowGroup, perPage, sortedBy, bloomFilters, keyValues);
    }

    /** These options with exactly this further metadata in the footer. */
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
