package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.parquet.encoding.Compressor;
import dev.silt.columnar.parquet.write.EncodedChunk.Page;
import java.util.zip.CRC32;
import java.util.zip.Checksum;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Compresses one column's pages, with the settings that a trial on one of them found best. */
final class PageCompression {
    /** The data may change along a column, so the trial is repeated after this many pages. */
    private static final int PAGES_PER_TRIAL = 64;

    private final Compressor standard;
    private Compressor fitted;
    private @Nullable Encoding fittedEncoding;
    private int pagesSinceTrial;

    PageCompression(ParquetOptions options) {
        standard = new Compressor(options.codec(), options.level());
        fitted = standard;
    }

    /** Chooses a compressor for the page in {@code scratch} alone. It is used for dictionary pages. */
    Compressor forLonePage(Scratch scratch) {
        int bytes = scratch.page.size();
        return standard.repaysTrial(bytes, bytes)
                ? standard.fittedTo(scratch.page, bytes, scratch.compressed)
                : standard;
    }

    /** Chooses a compressor for the data page in {@code scratch}, which about {@code pagesToCome} more will follow. */
    Compressor forPage(Encoding encoding, Scratch scratch, double pagesToCome) {
        boolean known = encoding == fittedEncoding && ++pagesSinceTrial < PAGES_PER_TRIAL;
        double allBytes = scratch.page.size() * (1 + pagesToCome);
        if (!known && standard.repaysTrial(scratch.page.size(), allBytes)) {
            fittedEncoding = encoding;
            pagesSinceTrial = 0;
            fitted = standard.fittedTo(scratch.page, allBytes, scratch.compressed);
        }
        return encoding == fittedEncoding ? fitted : standard;
    }

    /** Compresses the page in {@code scratch}, and completes its header. */
    static Page compress(Compressor compressor, PageHeader header, Scratch scratch, int... breaks) {
        ByteSink compressed = scratch.compressed;
        compressed.resize(0);
        int size = scratch.page.size();
        if (header.isSetData_page_header_v2()) {
            size = compressV2(compressor, header.getData_page_header_v2(), scratch.page, compressed, breaks);
        } else {
            compressor.compress(scratch.page, compressed, breaks);
        }
        CRC32 checksum = new CRC32();
        checksum.update(compressed.array(), 0, compressed.size());
        return page(header, size, new PageBody(compressed), checksum);
    }

    /** Completes the header of a page that has {@code size} bytes before compression. */
    static Page page(PageHeader header, int size, PageBody body, Checksum checksum) {
        header.setUncompressed_page_size(size)
                .setCompressed_page_size(body.length())
                .setCrc((int) checksum.getValue());
        byte[] headerBytes = Thrift.bytes(header, Util::writePageHeader);
        return new Page(headerBytes, body, headerBytes.length + size);
    }

    /** Copies a page's levels without their lengths, as a v2 page has them, and returns their size. */
    static int copyLevels(DataPageHeaderV2 header, ByteSink page, int[] breaks, ByteSink out) {
        int repetitionBytes = header.getRepetition_levels_byte_length();
        int definitionBytes = header.getDefinition_levels_byte_length();
        out.write(page.array(), breaks[0] - repetitionBytes, repetitionBytes);
        out.write(page.array(), breaks[1] - definitionBytes, definitionBytes);
        return repetitionBytes + definitionBytes;
    }

    /** A v2 page leaves its levels uncompressed, and has their lengths in its header. Returns the uncompressed size. */
    private static int compressV2(
            Compressor compressor, DataPageHeaderV2 header, ByteSink page, ByteSink compressed, int[] breaks) {
        int levelBytes = copyLevels(header, page, breaks, compressed);
        ByteSink values = new ByteSink();
        values.write(page.array(), breaks[1], page.size() - breaks[1]);
        compressor.compress(values, compressed);
        return levelBytes + values.size();
    }
}
