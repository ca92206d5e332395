package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.parquet.encoding.Compressor;
import dev.silt.columnar.parquet.schema.LeafColumn;
import dev.silt.columnar.parquet.write.EncodedChunk.DataPage;
import dev.silt.columnar.parquet.write.EncodedChunk.Page;
import java.util.ArrayList;
import java.util.List;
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
    private static final int PAGE_BYTES = 1 << 20;
    private static final int PAGE_LEVELS = 1 << 18;

    private final LeafColumn column;
    private final List<Slice> slices;
    private final int rows;
    private final ParquetOptions options;
    private final Scratch scratch;
    private final Shredder shredder;
    private final PageValues values;
    private final @Nullable BloomFilterBuilder bloomFilter;
    private int sliceIndex;
    private int rowInSlice;
    private int row;

    private ChunkEncoder(LeafColumn column, List<Slice> slices, int rows, ParquetOptions options, Scratch scratch) {
        this.column = column;
        this.slices = slices;
        this.rows = rows;
        this.options = options;
        this.scratch = scratch;
        this.shredder = new Shredder(column, scratch);
        this.values = PageValues.of(column, options, scratch);
        this.bloomFilter = options.bloomFilters().isEmpty() ? null : BloomFilterBuilder.ifWanted(column, options);
    }

    /** Encodes the column from slices of whole batches, none empty, which have {@code rows} rows in all. */
    static EncodedChunk encode(LeafColumn column, List<Slice> slices, int rows, ParquetOptions options) {
        try (Scratch scratch = Scratch.borrow()) {
            return new ChunkEncoder(column, slices, rows, options, scratch).encode();
        }
    }

    private EncodedChunk encode() {
        List<DataPage> pages = new ArrayList<>();
        while (row < rows) {
            int firstSlice = sliceIndex;
            int firstRowInSlice = rowInSlice;
            int firstRow = row;
            if (fillPage()) {
                pages.add(dataPage(firstRow));
            } else {
                sliceIndex = firstSlice;
                rowInSlice = firstRowInSlice;
                row = firstRow;
            }
        }
        return new EncodedChunk(column, dictionaryPage(), pages, bloomFilter == null ? null : bloomFilter.build());
    }

    /** Returns false if the page must be filled again, because the dictionary was given up. */
    private boolean fillPage() {
        shredder.startPage();
        values.startPage();
        int end = (int) Math.min(rows, (long) row + options.pageRows());
        while (row < end && values.bytes() < PAGE_BYTES && shredder.levels() < PAGE_LEVELS) {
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

    private DataPage dataPage(int firstRow) {
        scratch.page.resize(0);
        shredder.writeLevels(scratch.page);
        Encoding encoding = values.write(scratch.page);
        PageHeader header = new PageHeader()
                .setType(PageType.DATA_PAGE)
                .setData_page_header(new DataPageHeader(shredder.levels(), encoding, Encoding.RLE, Encoding.RLE));
        return new DataPage(compress(header), encoding, firstRow, shredder.levels(), shredder.nulls(), values.range());
    }

    private @Nullable Page dictionaryPage() {
        scratch.page.resize(0);
        int entries = values.writeDictionary(scratch.page);
        return entries == 0
                ? null
                : compress(new PageHeader()
                        .setType(PageType.DICTIONARY_PAGE)
                        .setDictionary_page_header(new DictionaryPageHeader(entries, Encoding.PLAIN_DICTIONARY)));
    }

    private Page compress(PageHeader header) {
        scratch.compressed.resize(0);
        Compressor.compress(options.codec(), options.level(), scratch.page, scratch.compressed);
        byte[] body = scratch.compressed.toByteArray();
        CRC32 checksum = new CRC32();
        checksum.update(body);
        header.setUncompressed_page_size(scratch.page.size())
                .setCompressed_page_size(body.length)
                .setCrc((int) checksum.getValue());
        byte[] headerBytes = Thrift.bytes(header, Util::writePageHeader);
        return new Page(headerBytes, body, headerBytes.length + scratch.page.size());
    }
}
