package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.parquet.encoding.Compressor;
import dev.silt.columnar.parquet.schema.LeafColumn;
import dev.silt.columnar.parquet.write.EncodedChunk.DataPage;
import dev.silt.columnar.parquet.write.EncodedChunk.Page;
import dev.silt.columnar.task.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Encodes one leaf column of a row group into compressed pages, in pieces small enough to stay in the cache. */
final class ChunkEncoder {
    private static final int PIECE_ROWS = 4096;
    private static final int PIECE_BYTES = 256 << 10;

    /** Twice the window of ZSTD at level 3; text in smaller pages comes out several percent larger. */
    private static final int PAGE_BYTES = 4 << 20;

    /** A page of short texts compresses badly, so it takes up to this many times the usual rows to reach a fair size. */
    private static final int TEXT_PAGE_STRETCH = 4;

    private static final int FAIR_TEXT_BYTES = 1 << 20;
    private static final int PAGE_LEVELS = 1 << 18;

    /** Fitting the compressor to a page pays only if at least this many such pages follow. */
    private static final int PAGES_WORTH_FITTING = 3;

    private final LeafColumn column;
    private final List<Slice> slices;
    private final int rows;
    private final ParquetOptions options;
    private final Workers workers;
    private final Scratch scratch;
    private final Shredder shredder;
    private final PageValues values;
    private final @Nullable BloomFilterBuilder bloomFilter;
    private final Compressor usualCompressor;
    private Compressor compressor;
    private @Nullable Encoding fittedEncoding;
    private int sliceIndex;
    private int rowInSlice;
    private int row;

    private ChunkEncoder(
            LeafColumn column, List<Slice> slices, int rows, ParquetOptions options, Workers workers, Scratch scratch) {
        this.workers = workers;
        this.column = column;
        this.slices = slices;
        this.rows = rows;
        this.options = options;
        this.scratch = scratch;
        this.usualCompressor = new Compressor(options.codec(), options.level());
        this.compressor = usualCompressor;
        this.shredder = new Shredder(column, scratch);
        this.values = PageValues.of(column, options, scratch);
        this.bloomFilter = options.bloomFilters().isEmpty() ? null : BloomFilterBuilder.ifWanted(column, options);
    }

    /** Encodes the column from slices of whole batches, none empty, which have {@code rows} rows in all. */
    static EncodedChunk encode(
            LeafColumn column, List<Slice> slices, int rows, ParquetOptions options, Workers workers) {
        try (Scratch scratch = Scratch.borrow(rows)) {
            return new ChunkEncoder(column, slices, rows, options, workers, scratch).encode();
        }
    }

    private EncodedChunk encode() {
        List<Supplier<DataPage>> pages = new ArrayList<>();
        while (row < rows) {
            int firstSlice = sliceIndex;
            int firstRowInSlice = rowInSlice;
            int firstRow = row;
            if (fillPage()) {
                pages.add(dataPage(firstRow));
            } else if (values.restartIfLost()) {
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
        Page dictionary = dictionaryPage();
        List<DataPage> compressed = new ArrayList<>();
        for (Supplier<DataPage> page : pages) {
            compressed.add(page.get());
        }
        return new EncodedChunk(column, dictionary, compressed, bloomFilter == null ? null : bloomFilter.build());
    }

    /** Returns false if the page must be filled again, because the dictionary was given up. */
    private boolean fillPage() {
        shredder.startPage();
        values.startPage();
        long usualEnd = (long) row + options.pageRows();
        int stretch = values instanceof BytesPageValues && !values.useDictionary ? TEXT_PAGE_STRETCH : 1;
        int end = (int) Math.min(rows, row + (long) stretch * options.pageRows());
        while (row < end
                && values.bytes() < (row < usualEnd ? PAGE_BYTES : FAIR_TEXT_BYTES)
                && shredder.levels() < PAGE_LEVELS) {
            Slice slice = slices.get(sliceIndex);
            int from = slice.from() + rowInSlice;
            int count = pieceRows(slice, from, Math.min(Math.min(PIECE_ROWS, end - row), slice.to() - from));
            Shredder.Piece piece = shredder.shred(slice.vector(), from, from + count);
            row += count;
            rowInSlice += count;
            if (rowInSlice == slice.size()) {
                sliceIndex++;
                rowInSlice = 0;
            }
            if (!values.add(piece, (double) row / rows)) {
                return false;
            }
            if (bloomFilter != null) {
                bloomFilter.add(piece);
            }
        }
        return true;
    }

    private int pieceRows(Slice slice, int from, int most) {
        Slice leaf = column.in(new Slice(slice.vector(), from, from + most));
        return most > 1 && leaf.bytes() > PIECE_BYTES ? pieceRows(slice, from, most / 2) : most;
    }

    /** A large page is compressed by another thread if one is idle, as at the end of a write with one heavy column. */
    private Supplier<DataPage> dataPage(int firstRow) {
        scratch.page.resize(0);
        int[] breaks = shredder.writeLevels(scratch.page);
        Encoding encoding = values.write(scratch.page);
        PageHeader header = new PageHeader()
                .setType(PageType.DATA_PAGE)
                .setData_page_header(new DataPageHeader(shredder.levels(), encoding, Encoding.RLE, Encoding.RLE));
        int levels = shredder.levels();
        int nulls = shredder.nulls();
        long valueBytes = values.directBytes();
        ValueRange range = values.range();
        if (encoding != fittedEncoding && rows - row >= (long) PAGES_WORTH_FITTING * (row - firstRow)) {
            fittedEncoding = encoding;
            compressor = compressor.fittedTo(scratch.page, scratch.compressed);
        }
        Compressor fitted = compressor;
        if (scratch.page.size() < PIECE_BYTES || !workers.hasIdleThread()) {
            DataPage page = new DataPage(
                    compress(fitted, header, scratch.page, scratch.compressed, breaks),
                    encoding,
                    firstRow,
                    levels,
                    nulls,
                    valueBytes,
                    range);
            return () -> page;
        }
        ByteSink copy = new ByteSink();
        copy.write(scratch.page.array(), 0, scratch.page.size());
        return workers.submit(() -> {
            try (Scratch own = Scratch.borrow(rows)) {
                return new DataPage(
                        compress(fitted, header, copy, own.compressed, breaks),
                        encoding,
                        firstRow,
                        levels,
                        nulls,
                        valueBytes,
                        range);
            }
        })::join;
    }

    private @Nullable Page dictionaryPage() {
        scratch.page.resize(0);
        int entries = values.writeDictionary(scratch.page);
        return entries == 0
                ? null
                : compress(
                        usualCompressor,
                        new PageHeader()
                                .setType(PageType.DICTIONARY_PAGE)
                                .setDictionary_page_header(
                                        new DictionaryPageHeader(entries, Encoding.PLAIN_DICTIONARY)),
                        scratch.page,
                        scratch.compressed);
    }

    private static Page compress(
            Compressor compressor, PageHeader header, ByteSink page, ByteSink compressed, int... breaks) {
        compressed.resize(0);
        compressor.compress(page, compressed, breaks);

        CRC32 checksum = new CRC32();
        checksum.update(compressed.array(), 0, compressed.size());
        header.setUncompressed_page_size(page.size())
                .setCompressed_page_size(compressed.size())
                .setCrc((int) checksum.getValue());
        byte[] headerBytes = Thrift.bytes(header, Util::writePageHeader);
        return new Page(headerBytes, new PageBody(compressed), headerBytes.length + page.size());
    }
}
