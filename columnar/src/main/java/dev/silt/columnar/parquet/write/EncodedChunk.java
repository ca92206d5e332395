package dev.silt.columnar.parquet.write;

import dev.silt.columnar.parquet.schema.LeafColumn;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * A column chunk in memory, ready to be placed in a file.
 *
 * @param bloomFilter the filter with its header, if one was asked for
 */
record EncodedChunk(LeafColumn column, @Nullable Page dictionary, List<DataPage> pages, byte @Nullable [] bloomFilter) {
    /** A page as it is stored. {@code uncompressedBytes} includes the header. */
    record Page(byte[] header, PageBody body, int uncompressedBytes) {
        int storedBytes() {
            return header.length + body.length();
        }
    }

    /** {@code valueBytes} is the size of the values before encoding, if they are not dictionary ids. */
    record DataPage(
            Page stored, Encoding encoding, int firstRow, int levels, int nulls, long valueBytes, ValueRange range) {}

    /** All pages, in the order in which they are stored. */
    List<Page> storedPages() {
        List<Page> all = new ArrayList<>();
        if (dictionary != null) {
            all.add(dictionary);
        }
        for (DataPage page : pages) {
            all.add(page.stored());
        }
        return all;
    }

    /** What the chunk adds to a file, with an estimate of its entries in the page index and the footer. */
    long fileBytes() {
        long bytes = 70L + column.path().toString().length() + (bloomFilter == null ? 0 : bloomFilter.length);
        for (Page page : storedPages()) {
            bytes += page.storedBytes();
        }
        ValueRange sample = pages.get(0).range();
        int bounds = sample.isBounded() ? sample.encoded(false).length + sample.encoded(true).length : 0;
        return bytes + (pages.size() + 1L) * (bounds + 16);
    }
}
