package dev.silt.columnar.parquet.read;

import dev.silt.columnar.parquet.encoding.DamagedDataException;
import dev.silt.columnar.parquet.encoding.Decompressor;
import dev.silt.columnar.parquet.encoding.PageBytes;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;

/** A dictionary page or a data page of either version, still compressed. */
record Page(PageHeader header, Span body) {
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
            DamagedDataException.check((int) checksum.getValue() == header.getCrc(), "a page fails its checksum");
        }
        int levels = 0;
        boolean compressed = true;
        if (isVersion2()) {
            DataPageHeaderV2 details = header.getData_page_header_v2();
            levels = details.getRepetition_levels_byte_length() + details.getDefinition_levels_byte_length();
            DamagedDataException.check(
                    levels >= 0 && levels <= Math.min(size(), body.length()), "a page's levels outrun it");
            System.arraycopy(body.data(), body.offset(), buffer, 0, levels);
            compressed = details.isIs_compressed();
        }
        Decompressor.decompress(
                compressed ? codec : CompressionCodec.UNCOMPRESSED,
                body.data(),
                body.offset() + levels,
                body.length() - levels,
                buffer,
                levels,
                size() - levels);
        return new PageBytes(buffer, 0, size());
    }
}
