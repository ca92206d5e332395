package dev.silt.columnar.parquet.read;

import dev.silt.columnar.Limits;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.memory.HeapLimit;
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
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** Decodes one column chunk, a number of rows at a time. */
final class ChunkReader {
    private static final int REPETITION_BLOCK = 2048;
    private static final int MOST_CONSTANT_CHUNK_BYTES = 32 << 10;
    private static final int MOST_LEVELS_AHEAD = 1 << 18;

    /** Buffers are sized this much above the chunk's average, so that few have to grow. */
    private static final double HEADROOM = 1.05;

    private final Leaf leaf;
    private final ColumnMetaData chunk;
    private final ChunkPages pages;
    private final ReadMetrics metrics;
    private final Levels levels;
    private final ValueReader values;
    private final long chunkRows;

    /** The estimated size of the chunk's values once decoded, from the footer. */
    private final long decodedBytes;

    private final int batchBytes;
    private final double valuesPerRow;
    private int[] repetitions;
    private int repetitionsStart;
    private int repetitionsEnd;
    private @Nullable HybridDecoder repetitionDecoder;
    private @Nullable HybridDecoder definitionDecoder;
    private @Nullable Page page;
    private int leftInPage;
    private long row;

    /** The value of every row, as a one-row vector, if {@link #findConstant} has found the chunk constant. */
    private @Nullable Vector constant;

    /** Creates a reader whose batches end at about {@code batchBytes} of string or binary data. */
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
        // This array grows as levels are read. A length of 0 means that the column is not inside a list or map.
        repetitions = new int[Math.min(1, leaf.field().repetition())];
    }

    /**
     * Returns the decoded size of a DELTA_BYTE_ARRAY chunk's values, or -1 if the footer does not give it. Returns 0
     * for a chunk that does not use that encoding.
     */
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

    /** The next row, counted from the start of the row group. */
    long row() {
        return row;
    }

    /** The levels of the rows that were read last. */
    Levels levels() {
        return levels;
    }

    /** Whether the footer suggests that all rows are null, or have one value. */
    boolean mayBeConstant() {
        Statistics statistics = chunk.getStatistics();
        if (statistics == null
                || !statistics.isSetNull_count()
                || chunk.getNum_values() != chunkRows
                || chunk.getTotal_compressed_size() > MOST_CONSTANT_CHUNK_BYTES) {
            return false;
        }
        return statistics.getNull_count() == chunkRows
                || (statistics.getNull_count() == 0
                        && repetitions.length == 0
                        && statistics.isSetMin_value()
                        && statistics.min_value.equals(statistics.max_value));
    }

    /**
     * Scans all pages, and returns whether each is a single RLE run of the same value or of nulls. The footer's
     * statistics alone are not trusted for this. If the result is true, later reads need no decoding. If it is false,
     * pages have been consumed and the caller must create a new reader.
     *
     * @param listDefinition the definition level from which the outermost list around the column is not null
     */
    boolean findConstant(int listDefinition) {
        FileField field = leaf.field();
        Vector value = null;
        int level = -1;
        long rows = 0;
        for (; hasValues(); leftInPage = 0) {
            int pageLevel = skipDefinitions();
            if (pageLevel < 0
                    || (rows > 0 && pageLevel != level)
                    || (repetitionDecoder != null && !repetitionDecoder.skipIfAll(0, leftInPage))) {
                return false;
            }
            level = pageLevel;
            rows += leftInPage;
            value = level < field.definition()
                    ? Vector.repeat(leaf.decodedType(), null, 1)
                    : values.skipRepeated(leftInPage);
            if (value == null) {
                return false;
            }
        }
        pages.finish();
        // Empty lists do not count as constant: they are not null, and need an offset for each row.
        boolean hasNoLists = field.repetition() == 0 || level < listDefinition;
        if (value == null
                || rows != chunkRows
                || !hasNoLists
                || !value.repeated(1).isConstant()) {
            return false;
        }
        constant = leaf.widen(value);
        levels.setConstant(level);
        return true;
    }

    /** The definition level of the rest of the page if that is a single run, or else -1. */
    private int skipDefinitions() {
        int level = leaf.field().definition();
        while (level >= 0 && definitionDecoder != null && !definitionDecoder.skipIfAll(level, leftInPage)) {
            level--;
        }
        return level;
    }

    /** Estimates the heap bytes of one decoded row. */
    double bytesPerRow() {
        if (constant != null) {
            return 0;
        }
        double perValue = leaf.isBytes() ? Integer.BYTES + (double) decodedBytes / chunk.getNum_values() : Long.BYTES;
        return (perValue + Integer.BYTES * leaf.field().repetition()) * valuesPerRow;
    }

    /** Prepares to read the rows from {@code from} until {@code to}, passing over the pages before them. */
    void moveTo(long from, long to, @Nullable PageLocations locations) {
        if (constant != null) {
            row = from;
            return;
        }
        if (locations != null) {
            int first = locations.pageOf(from);
            if (locations.firstRow(first) > row) {
                if (page == null) {
                    pages.prefetchUntil(locations.start(0));
                    if (ChunkPages.start(chunk) < locations.start(0)) {
                        readDictionary();
                    }
                }
                pages.seek(locations.start(first));
                row = locations.firstRow(first);
                leftInPage = 0;
            }
            pages.prefetchUntil(locations.end(locations.pageOf(to - 1)));
        }
        while (row < from) {
            int most = (int) Math.max(1, Math.min(Batch.TARGET_ROWS, Batch.TARGET_BYTES / bytesPerRow()));
            read(rowsWithin((int) Math.min(from - row, most)));
        }
    }

    /**
     * Returns how many of the next {@code rows} rows to read in one batch. It is fewer if the next pages are much
     * larger than the chunk's average, or if the writer fell back from dictionary encoding among them.
     */
    int rowsWithin(int rows) {
        if (constant != null) {
            return rows;
        }
        if (repetitions.length > 0
                && decodedBytes + HeapLimit.ELEMENT_BYTES * chunk.getNum_values() > HeapLimit.ROW_BYTES) {
            return listsWithin(rows);
        }
        return leaf.isBytes() && !fitsOneBatch() ? rowsWithin(rows, batchBytes) : rows;
    }

    /** The length of the next value if it may be large, and otherwise 0. */
    long nextLength() {
        return leftInPage == 0 ? 0 : values.nextLength();
    }

    /**
     * Limits the row count by the current page's repetition levels, for lists too large to be sized by their average.
     */
    private int listsWithin(int rows) {
        if (!hasValues()) {
            return rows;
        }
        int most = values.valuesWithin(Math.min(leftInPage, MOST_LEVELS_AHEAD), Batch.TARGET_BYTES);
        int known = Math.min(leftInPage, most + 1);
        readRepetitionsAhead(known);
        int ended = most == leftInPage ? 1 : 0;
        for (int i = 1; i < known && ended < rows; i++) {
            ended += (repetitions[repetitionsStart + i] - 1) >>> 31;
        }
        return Math.max(1, ended);
    }

    private void readRepetitionsAhead(int count) {
        int held = repetitionsEnd - repetitionsStart;
        if (held < count) {
            int[] next = count > repetitions.length ? new int[count] : repetitions;
            System.arraycopy(repetitions, repetitionsStart, next, 0, held);
            Objects.requireNonNull(repetitionDecoder).read(next, held, count - held);
            repetitions = next;
            repetitionsStart = 0;
            repetitionsEnd = count;
        }
    }

    /** Returns whether the page must be opened to learn how large a batch of its values will be. */
    private boolean hasUnknownDecodedSize(Page next) {
        return next.isStreamed()
                || next.encoding() == Encoding.DELTA_BYTE_ARRAY
                || (next.holdsIds() && values.hasSpilledDictionary());
    }

    /** Returns whether the footer shows that the rest of the chunk fits in one batch, so no page need be peeked at. */
    private boolean fitsOneBatch() {
        if (decodedBytes > batchBytes
                || pages.mayStream()
                || !chunk.isSetEncoding_stats()
                || expandedBytes(chunk) < 0) {
            return false;
        }
        int dataEncodings = 0;
        for (PageEncodingStats kind : chunk.getEncoding_stats()) {
            dataEncodings += kind.getPage_type() == PageType.DICTIONARY_PAGE ? 0 : 1;
        }
        // A writer may fall back from dictionary encoding, but never returns to it within a chunk.
        return dataEncodings == 1 || (page != null && !page.holdsIds());
    }

    private int rowsWithin(int rows, int mostBytes) {
        readDictionary();
        if (repetitions.length > 0 && values.hasSpilledDictionary()) {
            return listsWithin(rows);
        }
        Page current = leftInPage > 0 ? page : pages.peek(0);
        if (current == null) {
            return rows;
        }
        if (leftInPage == 0 && hasUnknownDecodedSize(current)) {
            nextPage();
        }

        double wanted = rows * valuesPerRow;
        if (leftInPage > 0) {
            wanted = Math.min(wanted, values.valuesWithin((int) Math.ceil(wanted), Batch.TARGET_BYTES));
        }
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
                // A batch of lists cannot end exactly at that page boundary, so it may have to replace all earlier ids
                // with their values. Use the smaller byte limit.
                return rowsWithin(rows, Batch.TARGET_BYTES);
            }
            boolean losesIds = changes && repetitions.length == 0;

            if (seen > 0 && (bytes > mostBytes || hasUnknownDecodedSize(ahead) || losesIds)) {
                wanted = (double) seen;
            }
            seen += ahead.values();
        }
        return (int) Math.max(1, Math.min(rows, Math.round(wanted / valuesPerRow)));
    }

    Vector read(int rows) {
        if (constant != null) {
            row += rows;
            levels.clear(rows, 0);
            return constant.repeated(repetitions.length == 0 ? rows : 0);
        }
        double share = Math.min(1, HEADROOM * rows / chunkRows);
        int capacity = repetitions.length == 0
                ? rows
                : (int) Math.min(share * chunk.getNum_values(), (double) batchBytes / Long.BYTES);
        levels.clear(rows, capacity);
        // A batch of several rows may hold one large row as well as an ordinary batch, so its limit is doubled.
        long mostBytes = rows == 1 ? HeapLimit.ROW_BYTES : 2L * Math.max(batchBytes, HeapLimit.ROW_BYTES);
        values.startBatch(
                capacity, (int) Math.min(share * decodedBytes, batchBytes), Math.min(Limits.ROW_BYTES, mostBytes));
        if (repetitions.length == 0) {
            while (levels.size() < rows) {
                DamagedDataException.check(hasValues(), "a column has fewer rows than its row group");
                readValues(Math.min(leftInPage, rows - levels.size()));
            }
        } else {
            readRepeated(rows, mostBytes);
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
    private void readRepeated(int rows, long mostBytes) {
        int started = 0;
        while (hasValues()) {
            if (repetitionsStart == repetitionsEnd) {
                readRepetitionsAhead(Math.min(leftInPage, REPETITION_BLOCK));
            }
            int end = repetitionsStart;
            for (; end < repetitionsEnd; end++) {
                started += (repetitions[end] - 1) >>> 31;
                if (started > rows) {
                    break;
                }
            }
            long levelBytes = ((long) levels.size() + end - repetitionsStart) * HeapLimit.ELEMENT_BYTES;
            if (levelBytes > mostBytes && rows == 1) {
                HeapLimit.require("the elements take at least", levelBytes);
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
            values.readDictionary(first, pages);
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
