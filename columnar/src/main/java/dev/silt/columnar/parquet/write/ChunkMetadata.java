package dev.silt.columnar.parquet.write;

import dev.silt.columnar.parquet.write.EncodedChunk.DataPage;
import dev.silt.columnar.parquet.write.EncodedChunk.Page;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.SizeStatistics;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * The footer entry and the page index of one column chunk.
 *
 * @param columnIndex the pages' bounds; null if a page has values but no bounds, which the format cannot express
 */
record ChunkMetadata(
        ColumnChunk footerEntry, byte @Nullable [] columnIndex, byte[] offsetIndex, ValueRange range, long nulls) {
    /** Describes a chunk whose pages are stored from {@code position}. */
    static ChunkMetadata of(EncodedChunk chunk, long position, ParquetOptions options) {
        Page dictionary = chunk.dictionary();
        long firstDataPage = position + (dictionary == null ? 0 : dictionary.storedBytes());
        long end = firstDataPage;
        long uncompressed = dictionary == null ? 0 : dictionary.uncompressedBytes();
        long levels = 0;
        long nulls = 0;
        long valueBytes = 0;
        ValueRange range = ValueRange.empty(chunk.column());
        List<PageLocation> locations = new ArrayList<>();
        Map<Encoding, Integer> pagesByEncoding = new TreeMap<>();
        for (DataPage page : chunk.pages()) {
            locations.add(new PageLocation(end, page.stored().storedBytes(), page.firstRow()));
            end += page.stored().storedBytes();
            uncompressed += page.stored().uncompressedBytes();
            levels += page.levels();
            nulls += page.nulls();
            valueBytes += page.valueBytes();
            range.include(page.range());
            pagesByEncoding.put(page.encoding(), pagesByEncoding.getOrDefault(page.encoding(), 0) + 1);
        }
        List<Encoding> encodings = new ArrayList<>(pagesByEncoding.keySet());
        encodings.add(Encoding.RLE);
        ColumnMetaData metadata = new ColumnMetaData(
                chunk.column().physicalType(),
                encodings,
                chunk.column().names(),
                options.codec(),
                levels,
                uncompressed,
                end - position,
                firstDataPage);
        metadata.setStatistics(statistics(range, nulls));
        if (dictionary == null && chunk.column().physicalType() == Type.BYTE_ARRAY) {
            // With DELTA_BYTE_ARRAY the page sizes do not show the decoded size, which a reader needs to size its
            // batches.
            metadata.setSize_statistics(new SizeStatistics().setUnencoded_byte_array_data_bytes(valueBytes));
        }
        if (dictionary != null) {
            metadata.setDictionary_page_offset(position);
            metadata.addToEncoding_stats(new PageEncodingStats(PageType.DICTIONARY_PAGE, Encoding.PLAIN_DICTIONARY, 1));
        }
        PageType pageType = options.dataPageV2() ? PageType.DATA_PAGE_V2 : PageType.DATA_PAGE;
        for (Map.Entry<Encoding, Integer> entry : pagesByEncoding.entrySet()) {
            metadata.addToEncoding_stats(new PageEncodingStats(pageType, entry.getKey(), entry.getValue()));
        }
        byte[] offsetIndex = Thrift.bytes(new OffsetIndex(locations), Util::writeOffsetIndex);
        return new ChunkMetadata(
                new ColumnChunk(0).setMeta_data(metadata), columnIndex(chunk.pages()), offsetIndex, range, nulls);
    }

    private static Statistics statistics(ValueRange range, long nulls) {
        Statistics statistics = new Statistics().setNull_count(nulls);
        if (range.isBounded()) {
            statistics.setMin_value(range.encoded(false)).setMax_value(range.encoded(true));
            statistics.setIs_min_value_exact(range.isExact()).setIs_max_value_exact(range.isExact());
        }
        return statistics;
    }

    private static byte @Nullable [] columnIndex(List<DataPage> pages) {
        ColumnIndex index = new ColumnIndex().setBoundary_order(BoundaryOrder.UNORDERED);
        for (DataPage page : pages) {
            boolean onlyNulls = page.nulls() == page.levels();
            if (!onlyNulls && !page.range().isBounded()) {
                return null;
            }
            index.addToNull_pages(onlyNulls);
            index.addToNull_counts(page.nulls());
            index.addToMin_values(
                    ByteBuffer.wrap(onlyNulls ? new byte[0] : page.range().encoded(false)));
            index.addToMax_values(
                    ByteBuffer.wrap(onlyNulls ? new byte[0] : page.range().encoded(true)));
        }
        return Thrift.bytes(index, Util::writeColumnIndex);
    }
}
