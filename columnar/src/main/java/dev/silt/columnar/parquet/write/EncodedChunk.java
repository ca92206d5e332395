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
 * @param nullLists for a column inside a list or map, the rows in which the outermost one is null
 */
record EncodedChunk(
        LeafColumn column,
        @Nullable Page dictionary,
        List<DataPage> pages,
        byte @Nullable [] bloomFilter,
        long nullLists) {
    /** A page as it is stored. {@code uncompressedBytes} includes the header. */
    record Page(byte[] header, PageBody body, int uncompressedBytes) {
        int storedBytes() {
            return header.length + body.length();
        }
    }

    /** {@code valueBytes} is the size of the values before encoding, if they are not dictionary ids. */
    record DataPage(
            Page stored, Encoding encoding, int firstRow, int levels, int nulls, long valueBytes, ValueRange range) {
        /** What the page adds to a file, with an estimate of its entry in the page index. */
        long fileBytes() {
            return stored.storedBytes() + indexBytes();
        }

        private long indexBytes() {
            return 16L + (range.isBounded() ? range.encoded(false).length + range.encoded(true).length : 0);
        }
    }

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

    /** An estimate of a chunk's entry in the footer, given one of its pages. */
    static long footerBytes(LeafColumn column, DataPage page) {
        long bytes = 70 + page.indexBytes();
        for (String name : column.names()) {
            bytes += name.length() + 1;
        }
        return bytes;
    }
}
