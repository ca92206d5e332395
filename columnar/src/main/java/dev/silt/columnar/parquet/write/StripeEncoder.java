package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.RowSpan;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.parquet.encoding.Compressor;
import dev.silt.columnar.parquet.schema.LeafColumn;
import dev.silt.columnar.parquet.write.EncodedChunk.DataPage;
import dev.silt.columnar.parquet.write.EncodedChunk.Page;
import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Encodes one leaf column of one stripe into compressed pages, in pieces small enough to stay in the cache. */
final class StripeEncoder {
    private static final int PIECE_ROWS = 4096;
    private static final int PIECE_BYTES = 256 << 10;

    /** Twice the window of ZSTD at level 3; text in smaller pages comes out several percent larger. */
    private static final int FULL_PAGE_BYTES = 4 << 20;

    /** Each thread holds several copies of a page, so pages are smaller if the heap is very small. */
    private static final int PAGE_BYTES =
            Runtime.getRuntime().maxMemory() < 192 << 20 ? FULL_PAGE_BYTES / 4 : FULL_PAGE_BYTES;

    /**
     * A small page of strings compresses badly, so it may take this many times the usual rows to reach
     * {@link #FAIR_TEXT_BYTES}.
     */
    private static final int TEXT_PAGE_STRETCH = 4;

    private static final int FAIR_TEXT_BYTES = 1 << 20;
    private static final int PAGE_LEVELS = 1 << 18;

    private final LeafColumn column;
    private final ParquetOptions options;
    private final ChunkDictionary dictionary;
    private final @Nullable BloomFilterBuilder bloomFilter;
    private final PageCompression compression;
    private final Workers workers;
    private final Scratch scratch;
    private final Shredder shredder;
    private final PageValues values;
    private int sliceIndex;
    private int rowInSlice;
    private int row;

    StripeEncoder(
            LeafColumn column,
            ParquetOptions options,
            ChunkDictionary dictionary,
            @Nullable BloomFilterBuilder bloomFilter,
            PageCompression compression,
            Workers workers,
            Scratch scratch) {
        this.column = column;
        this.options = options;
        this.dictionary = dictionary;
        this.bloomFilter = bloomFilter;
        this.compression = compression;
        this.workers = workers;
        this.scratch = scratch;
        this.shredder = new Shredder(column, scratch);
        this.values = PageValues.of(column, options, dictionary, scratch);
    }

    /** Returns the pages of a stripe that follows {@code rowsBefore} rows in its chunk. */
    List<DataPage> encode(Stripe stripe, int rowsBefore) {
        int end = rowsBefore + stripe.rows().rows();
        long chunkRows = stripe.seals() ? end : Math.max(end, stripe.groupRows());
        List<Supplier<DataPage>> pages = new ArrayList<>();
        row = rowsBefore;
        if (fillConstantPage(stripe.rows(), chunkRows)) {
            pages.add(dataPage(rowsBefore, chunkRows));
        }
        while (row < end) {
            int firstSlice = sliceIndex;
            int firstRowInSlice = rowInSlice;
            int firstRow = row;
            if (isAtLargeRow(stripe.rows().slices())) {
                pages.add(largePage(stripe.rows().slices()));
            } else if (fillPage(stripe.rows().slices(), end, chunkRows)) {
                pages.add(dataPage(firstRow, chunkRows));
            } else if (rowsBefore == 0 && dictionary.discardIfLarger()) {
                pages.clear();
                sliceIndex = 0;
                rowInSlice = 0;
                row = 0;
            } else {
                sliceIndex = firstSlice;
                rowInSlice = firstRowInSlice;
                row = firstRow;
            }
        }
        List<DataPage> compressed = new ArrayList<>();
        for (Supplier<DataPage> page : pages) {
            compressed.add(page.get());
        }
        return compressed;
    }

    /** Makes one page of all rows if the column is constant in them, and tells whether it did. */
    private boolean fillConstantPage(RowSpan rows, long chunkRows) {
        Vector constant = shredder.shredConstant(rows);
        if (constant == null) {
            return false;
        }
        values.startPage();
        if (!constant.isAllNull()) {
            Shredder.Piece value = new Shredder.Piece(constant.repeated(1), 0, null, 1);
            if (!values.addRepeated(value, rows.rows(), (row + 1.0) / chunkRows)) {
                return false;
            }
            if (bloomFilter != null) {
                bloomFilter.add(value);
            }
        }
        row += rows.rows();
        return true;
    }

    /** Fills the next page. Returns false if the chunk fell back from its dictionary, and the page must be refilled. */
    private boolean fillPage(List<Slice> slices, int stripeEnd, long chunkRows) {
        shredder.startPage();
        values.startPage();
        long usualEnd = (long) row + options.pageRows();
        int stretch = values instanceof BytesPageValues && !dictionary.isInUse() ? TEXT_PAGE_STRETCH : 1;
        int end = (int) Math.min(stripeEnd, row + (long) stretch * options.pageRows());
        while (row < end
                && values.bytes() < (row < usualEnd ? PAGE_BYTES : FAIR_TEXT_BYTES)
                && shredder.levels() < PAGE_LEVELS) {
            Slice slice = slices.get(sliceIndex);
            int from = slice.from() + rowInSlice;
            int count = Math.min(Math.min(PIECE_ROWS, end - row), slice.to() - from);
            while (count > 1 && isLarge(new Slice(slice.vector(), from, from + count))) {
                count /= 2;
            }
            if (count == 1 && isAtLargeRow(slices)) {
                break;
            }
            Shredder.Piece piece = shred(slice, count);
            if (!values.add(piece, (double) row / chunkRows)) {
                return false;
            }
            if (bloomFilter != null) {
                bloomFilter.add(piece);
            }
        }
        return true;
    }

    /** Adds the levels of the next rows, which lie in this slice, and moves past them. */
    private Shredder.Piece shred(Slice slice, int count) {
        int from = slice.from() + rowInSlice;
        row += count;
        rowInSlice += count;
        if (rowInSlice == slice.size()) {
            sliceIndex++;
            rowInSlice = 0;
        }
        return shredder.shred(slice.vector(), from, from + count);
    }

    /** Returns whether the next row's strings in this column alone exceed the page size. */
    private boolean isAtLargeRow(List<Slice> slices) {
        Slice slice = slices.get(sliceIndex);
        int from = slice.from() + rowInSlice;
        return column.physicalType() == Type.BYTE_ARRAY
                && column.in(new Slice(slice.vector(), from, from + 1)).fullBytes() > PAGE_BYTES;
    }

    private Supplier<DataPage> largePage(List<Slice> slices) {
        // Readers assume that no dictionary-encoded page follows a PLAIN one, so stop using the dictionary.
        dictionary.endAt(dictionary.usedEntries());
        shredder.startPage();
        Shredder.Piece piece = shred(slices.get(sliceIndex), 1);
        if (bloomFilter != null) {
            bloomFilter.add(piece);
        }
        scratch.page.resize(0);
        int[] breaks = shredder.writeLevels(scratch.page);
        LargeValues large = new LargeValues(piece);
        Page stored = large.compress(
                new Compressor(options.codec(), options.level()),
                header(Encoding.PLAIN, 1, breaks),
                scratch.page,
                breaks);
        DataPage page = new DataPage(
                stored,
                Encoding.PLAIN,
                row - 1,
                shredder.levels(),
                shredder.nulls(),
                large.bytes(),
                large.range(column));
        return () -> page;
    }

    private boolean isLarge(Slice rows) {
        return (values instanceof BytesPageValues || column.maxRepetition() > 0)
                && column.in(rows).fullBytes() > PIECE_BYTES;
    }

    /**
     * Encodes the current page. A large one is compressed on an idle thread if there is one, which helps when one
     * column is much larger than the rest.
     */
    private Supplier<DataPage> dataPage(int firstRow, long chunkRows) {
        // The range comes first, since encoding may overwrite the values.
        ValueRange range = values.range();
        scratch.page.resize(0);
        int[] breaks = shredder.writeLevels(scratch.page);
        Encoding encoding = values.write(scratch.page);
        int levels = shredder.levels();
        int nulls = shredder.nulls();
        long valueBytes = values.directBytes();
        PageHeader header = header(encoding, row - firstRow, breaks);
        Compressor compressor = compression.forPage(encoding, scratch, (double) (chunkRows - row) / (row - firstRow));
        Function<Page, DataPage> described =
                stored -> new DataPage(stored, encoding, firstRow, levels, nulls, valueBytes, range);
        if (scratch.page.size() < PIECE_BYTES || !workers.hasIdleThread()) {
            DataPage page = described.apply(PageCompression.compress(compressor, header, scratch, breaks));
            return () -> page;
        }
        Scratch own = Scratch.borrow(PAGE_LEVELS);
        own.page.swap(scratch.page);
        return workers.submit(() -> {
            try (own) {
                return described.apply(PageCompression.compress(compressor, header, own, breaks));
            }
        })::join;
    }

    /** {@code breaks} are the ends of the repetition and of the definition levels, each of which starts with its length. */
    private PageHeader header(Encoding encoding, int pageRows, int[] breaks) {
        if (!options.dataPageV2()) {
            return new PageHeader()
                    .setType(PageType.DATA_PAGE)
                    .setData_page_header(new DataPageHeader(shredder.levels(), encoding, Encoding.RLE, Encoding.RLE));
        }
        int repetitionBytes = Math.max(0, breaks[0] - Integer.BYTES);
        int definitionBytes = Math.max(0, breaks[1] - breaks[0] - Integer.BYTES);
        return new PageHeader()
                .setType(PageType.DATA_PAGE_V2)
                .setData_page_header_v2(new DataPageHeaderV2(
                        shredder.levels(), shredder.nulls(), pageRows, encoding, definitionBytes, repetitionBytes));
    }
}
