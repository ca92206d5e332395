package dev.silt.columnar.parquet.read;

import dev.silt.columnar.memory.HeapLimit;
import dev.silt.columnar.parquet.encoding.DamagedDataException;
import dev.silt.columnar.parquet.encoding.Decompressor;
import dev.silt.columnar.parquet.encoding.PageBytes;
import java.io.InputStream;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;

/**
 * A dictionary page or a data page of either version, still compressed.
 *
 * @param isStreamed whether the page is too large to hold in memory, in which case {@code body} gives only its
 *     position in the file
 */
record Page(PageHeader header, BufferedRange body, boolean isStreamed) {
    Page {
        boolean described = switch (header.getType()) {
            case DATA_PAGE -> header.isSetData_page_header();
            case DATA_PAGE_V2 -> header.isSetData_page_header_v2();
            default -> header.isSetDictionary_page_header();
        };
        DamagedDataException.check(described, "a page header does not fit its type");
    }

    boolean isDictionary() {
        return header.getType() == PageType.DICTIONARY_PAGE;
    }

    boolean isVersion2() {
        return header.getType() == PageType.DATA_PAGE_V2;
    }

    /** The number of values, nulls included. */
    int values() {
        if (isDictionary()) {
            return header.getDictionary_page_header().getNum_values();
        }
        return isVersion2()
                ? header.getData_page_header_v2().getNum_values()
                : header.getData_page_header().getNum_values();
    }

    /** The encoding of a data page's values. */
    Encoding encoding() {
        return isVersion2()
                ? header.getData_page_header_v2().getEncoding()
                : header.getData_page_header().getEncoding();
    }

    boolean holdsIds() {
        return encoding() == Encoding.RLE_DICTIONARY || encoding() == Encoding.PLAIN_DICTIONARY;
    }

    int size() {
        return header.getUncompressed_page_size();
    }

    /** Verifies the checksum and decompresses into a buffer that has room for the page and its padding. */
    PageBytes decompress(CompressionCodec codec, byte[] buffer) {
        if (header.isSetCrc()) {
            CRC32 checksum = new CRC32();
            checksum.update(body.data(), body.offset(), body.length());
            verify((int) checksum.getValue());
        }
        int levels = plainLevelBytes();
        System.arraycopy(body.data(), body.offset(), buffer, 0, levels);
        Decompressor.decompress(
                codecOfValues(codec),
                body.data(),
                body.offset() + levels,
                body.length() - levels,
                buffer,
                levels,
                size() - levels);
        return new PageBytes(buffer, 0, size());
    }

    /** Verifies a streamed page's checksum and starts to decompress it. {@code opened} receives the stream to close. */
    PageBytes stream(CompressionCodec codec, ParquetFile file, Consumer<AutoCloseable> opened) {
        int length = header.getCompressed_page_size();
        if (header.isSetCrc()) {
            // Verify in a separate pass first, so that no value of a damaged page is ever returned.
            verify(new FileRangeStream(file, body.position(), length).checksum());
        }
        int levels = plainLevelBytes();
        HeapLimit.require("the levels of a page take", levels);
        FileRangeStream stored = new FileRangeStream(file, body.position(), length);
        byte[] first = new byte[levels];
        PageBytes.streamed(new byte[0], stored, levels).read(first, 0, levels);
        InputStream values = Decompressor.stream(codecOfValues(codec), stored, length - levels);
        opened.accept(values);
        return PageBytes.streamed(first, values, size());
    }

    private void verify(int checksum) {
        DamagedDataException.check(checksum == header.getCrc(), "a page fails its checksum");
    }

    /** The bytes before the compressed part: the levels of a v2 page. */
    private int plainLevelBytes() {
        if (!isVersion2()) {
            return 0;
        }
        DataPageHeaderV2 details = header.getData_page_header_v2();
        int levels = details.getRepetition_levels_byte_length() + details.getDefinition_levels_byte_length();
        DamagedDataException.check(
                levels >= 0 && levels <= Math.min(size(), header.getCompressed_page_size()),
                "a page's levels outrun it");
        return levels;
    }

    private CompressionCodec codecOfValues(CompressionCodec codec) {
        return isVersion2() && !header.getData_page_header_v2().isIs_compressed()
                ? CompressionCodec.UNCOMPRESSED
                : codec;
    }
}
