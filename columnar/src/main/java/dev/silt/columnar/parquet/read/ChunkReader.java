package dev.silt.columnar.parquet.read;

import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.parquet.encoding.DamagedDataException;
import dev.silt.columnar.parquet.encoding.HybridDecoder;
import dev.silt.columnar.parquet.encoding.PageBytes;
import dev.silt.columnar.parquet.schema.FileField;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.Vector;
import java.util.Objects;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** Decodes one column chunk, a number of rows at a time. */
final class ChunkReader {
    private static final int REPETITION_BLOCK = 2048;

    /** Room beyond the average, so that few batches have to grow. */
    private static final double SPARE = 1.05;

    private final Leaf leaf;
    private final ColumnMetaData chunk;
    private final ChunkPages pages;
    private final ReadMetrics metrics;
    private final Levels levels;
    private final ValueReader values;
    private final long chunkRows;

    /** What the chunk's values take once decoded, as far as the footer tells. */
    private final long decodedBytes;

    private final int batchBytes;
    private final double valuesPerRow;
    private final int[] repetitions;
    private int repetitionsStart;
    private int repetitionsEnd;
    private @Nullable HybridDecoder repetitionDecoder;
    private @Nullable HybridDecoder definitionDecoder;
    private @Nullable Page page;
    private int leftInPage;
    private long row;

    /** @param batchBytes the bytes of strings at which a batch should end */
    ChunkReader(Leaf leaf, ColumnMetaData chunk, long rows, int batchBytes, ChunkPages pages, ReadMetrics metrics) {
        this.chunkRows = rows;
        this.batchBytes = batchBytes;
        this.leaf = leaf;
        this.chunk = chunk;
        this.pages = pages;
        this.metrics = metrics;
        decodedBytes = Math.max(0, Math.max(chunk.getTotal_uncompressed_size(), expandedBytes(chunk)));
        levels = new Levels(leaf.field());
        values = ValueReader.of(leaf);
        valuesPerRow = (double) chunk.getNum_values() / rows;
        repetitions = new int[leaf.field().repetition() > 0 ? REPETITION_BLOCK : 0];
    }

    /** The size of the values with their shared prefixes written out: 0 if they share none, or -1 if it is unknown. */
    private static long expandedBytes(ColumnMetaData chunk) {
        if (!chunk.getEncodings().contains(Encoding.DELTA_BYTE_ARRAY)) {
            return 0;
        }
        return chunk.isSetSize_statistics() && chunk.getSize_statistics().isSetUnencoded_byte_array_data_bytes()
                ? chunk.getSize_statistics().getUnencoded_byte_array_data_bytes()
                : -1;
    }

    Leaf leaf() {
        return leaf;
    }

    /** The levels of the rows that were read last. */
    Levels levels() {
        return levels;
    }

    /** A guess at the heap bytes of one decoded row. */
    double bytesPerRow() {
        double perValue = leaf.isBytes() ? Integer.BYTES + (double) decodedBytes / chunk.getNum_values() : Long.BYTES;
        return (perValue + Integer.BYTES * leaf.field().repetition()) * valuesPerRow;
    }

    /** Prepares to read the rows from {@code from} until {@code to}, passing over the pages before them. */
    void moveTo(long from, long to, @Nullable PageLocations locations) {
        if (locations != null) {
            int first = locations.pageOf(from);
            if (locations.firstRow(first) > row) {
                if (page == null) {
                    pages.wantUntil(locations.start(0));
                    if (ChunkPages.start(chunk) < locations.start(0)) {
                        readDictionary();
                    }
                }
                pages.seek(locations.start(first));
                row = locations.firstRow(first);
                leftInPage = 0;
            }
            pages.wantUntil(locations.end(locations.pageOf(to - 1)));
        }
        while (row < from) {
            int most = (int) Math.max(1, Math.min(Batch.TARGET_ROWS, Batch.TARGET_BYTES / bytesPerRow()));
            read(rowsWithin((int) Math.min(from - row, most)));
        }
    }

    /**
     * How many of the next {@code rows} rows to take in one batch: fewer where the pages ahead are much larger than the
     * chunk's average, or where a dictionary gives way to other pages.
     */
    int rowsWithin(int rows) {
        return leaf.isBytes() && !fitsOneBatch() ? rowsWithin(rows, batchBytes) : rows;
    }

    /** Whether the footer shows that the rest of the chunk needs no cut, which spares a look at its pages. */
    private boolean fitsOneBatch() {
        if (decodedBytes > batchBytes || !chunk.isSetEncoding_stats() || expandedBytes(chunk) < 0) {
            return false;
        }
        int dataEncodings = 0;
        for (PageEncodingStats kind : chunk.getEncoding_stats()) {
            dataEncodings += kind.getPage_type() == PageType.DICTIONARY_PAGE ? 0 : 1;
        }
        // Writers give up a dictionary, but never return to it.
        return dataEncodings == 1 || (page != null && !page.holdsIds());
    }

    private int rowsWithin(int rows, int mostBytes) {
        readDictionary();
        Page current = leftInPage > 0 ? page : pages.peek(0);
        if (current == null) {
            return rows;
        }
        if (leftInPage == 0 && current.encoding() == Encoding.DELTA_BYTE_ARRAY) {
            nextPage();
        }

        double wanted = Math.min(rows * valuesPerRow, values.valuesWithin(Batch.TARGET_BYTES));
        long seen = leftInPage;
        long bytes = leftInPage == 0 ? 0 : (long) current.size() * leftInPage / current.values();
        for (int i = 0; seen < wanted; i++) {
            Page ahead = pages.peek(i);
            if (ahead == null || ahead.isDictionary()) {
                break;
            }
            bytes += ahead.size();
            boolean changes = ahead.holdsIds() != current.holdsIds();
            if (changes && repetitions.length > 0 && mostBytes > Batch.TARGET_BYTES) {
                // Lists cannot be cut exactly there, so the batch may have to spell out every id before it.
                return rowsWithin(rows, Batch.TARGET_BYTES);
            }
            boolean losesIds = changes && repetitions.length == 0;
            boolean sizeUnknown = ahead.encoding() == Encoding.DELTA_BYTE_ARRAY;
            if (seen > 0 && (bytes > mostBytes || sizeUnknown || losesIds)) {
                wanted = (double) seen;
            }
            seen += ahead.values();
        }
        return (int) Math.max(1, Math.min(rows, Math.round(wanted / valuesPerRow)));
    }

    Vector read(int rows) {
        double share = Math.min(1, SPARE * rows / chunkRows);
        int capacity = repetitions.length == 0
                ? rows
                : (int) Math.min(share * chunk.getNum_values(), (double) batchBytes / Long.BYTES);
        levels.clear(rows, capacity);
        values.startBatch(capacity, (int) Math.min(share * decodedBytes, batchBytes));
        if (repetitions.length == 0) {
            while (levels.size() < rows) {
                DamagedDataException.check(hasValues(), "a column has fewer rows than its row group");
                readValues(Math.min(leftInPage, rows - levels.size()));
            }
        } else {
            readRepeated(rows);
        }
        row += rows;
        if (row == chunkRows) {
            pages.finish();
        }
        int slots = levels.slots(leaf.field());
        long[] validity = levels.validity(leaf.field(), slots);
        DamagedDataException.check(
                values.size == (validity == null ? slots : Bits.count(validity, 0, slots)),
                "a repetition level is too high");
        return leaf.widen(values.finish(slots, validity));
    }

    /** A row ends where the next one starts, at repetition level 0, and that may be in a later page. */
    private void readRepeated(int rows) {
        int started = 0;
        while (hasValues()) {
            if (repetitionsStart == repetitionsEnd) {
                repetitionsStart = 0;
                repetitionsEnd = Math.min(leftInPage, repetitions.length);
                Objects.requireNonNull(repetitionDecoder).read(repetitions, 0, repetitionsEnd);
            }
            int end = repetitionsStart;
            for (; end < repetitionsEnd; end++) {
                started += (repetitions[end] - 1) >>> 31;
                if (started > rows) {
                    break;
                }
            }
            levels.addRepetitions(repetitions, repetitionsStart, end - repetitionsStart);
            readValues(end - repetitionsStart);
            repetitionsStart = end;
            if (started > rows) {
                return;
            }
        }
        DamagedDataException.check(started == rows, "a column has fewer rows than its row group");
    }

    private void readValues(int count) {
        values.read(levels.readDefinitions(definitionDecoder, count));
        leftInPage -= count;
    }

    private boolean hasValues() {
        while (leftInPage == 0) {
            if (!nextPage()) {
                return false;
            }
        }
        return true;
    }

    private void readDictionary() {
        Page first = page == null ? pages.peek(0) : null;
        if (first != null && first.isDictionary()) {
            values.readDictionary(pages.decompress(first), first.values());
            pages.next();
            readDictionary();
        }
    }

    private boolean nextPage() {
        readDictionary();
        Page next = pages.next();
        if (next == null) {
            return false;
        }
        DamagedDataException.check(!next.isDictionary(), "a dictionary comes after a data page");
        DamagedDataException.check(
                next.values() >= 0 && next.values() <= chunk.getNum_values(), "a page has more values than its column");
        PageBytes bytes = pages.decompress(next);
        FileField field = leaf.field();
        if (next.isVersion2()) {
            DataPageHeaderV2 header = next.header().getData_page_header_v2();
            repetitionDecoder = levels(bytes.slice(header.getRepetition_levels_byte_length()), field.repetition());
            definitionDecoder = levels(bytes.slice(header.getDefinition_levels_byte_length()), field.definition());
        } else {
            DataPageHeader header = next.header().getData_page_header();
            repetitionDecoder = prefixedLevels(bytes, header.getRepetition_level_encoding(), field.repetition());
            definitionDecoder = prefixedLevels(bytes, header.getDefinition_level_encoding(), field.definition());
        }
        values.startPage(next, bytes);
        page = next;
        leftInPage = next.values();
        repetitionsStart = repetitionsEnd;
        metrics.pagesRead.increment();
        return true;
    }

    private static @Nullable HybridDecoder prefixedLevels(PageBytes bytes, Encoding encoding, int maxLevel) {
        if (maxLevel > 0 && encoding != Encoding.RLE) {
            throw new UnsupportedFeatureException("Silt does not read levels that are encoded as " + encoding);
        }
        return maxLevel == 0 ? null : levels(bytes.slice(bytes.readInt()), maxLevel);
    }

    private static @Nullable HybridDecoder levels(PageBytes bytes, int maxLevel) {
        return maxLevel == 0 ? null : new HybridDecoder(bytes, Integer.SIZE - Integer.numberOfLeadingZeros(maxLevel));
    }
}
