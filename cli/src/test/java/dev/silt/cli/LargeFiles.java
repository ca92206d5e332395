package dev.silt.cli;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.parquet.encoding.Compressor;
import dev.silt.columnar.parquet.encoding.HybridEncoder;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/** Writes files with a column {@code text} of long values. Each method returns the sum of the values' CRC-32 checksums. */
final class LargeFiles {
    private LargeFiles() {}

    /** A CSV file whose texts start with their ids, and hardly compress. */
    static long text(Path path, int firstId, int endId, int length) throws IOException {
        long checksums = 0;
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(path))) {
            out.write(ascii("id,text\n"));
            for (int id = firstId; id < endId; id++) {
                out.write(ascii(id + ","));
                checksums += value(id, length, 5_000_000, out);
                out.write('\n');
            }
        }
        return checksums;
    }

    /** A Parquet file as PyArrow writes a few long values by default: all in one dictionary page, compressed with Snappy. */
    static long oneDictionaryPage(Path path, int count, int length) throws IOException {
        int size = count * (Integer.BYTES + length);
        long checksums = 0;
        ByteSink dictionary = new ByteSink();
        Compressor snappy = new Compressor(CompressionCodec.SNAPPY, 0);
        try (DataOutputStream out = new DataOutputStream(snappy.stream(dictionary, size))) {
            for (int id = 0; id < count; id++) {
                out.writeInt(Integer.reverseBytes(length));
                checksums += value(id, length, 50, out);
            }
        }
        ByteSink ids = new ByteSink();
        ids.write(Short.SIZE);
        HybridEncoder.encode(IntStream.range(0, count).toArray(), count, Short.SIZE, ids);
        ByteSink compressedIds = new ByteSink();
        snappy.compress(ids, compressedIds);

        ByteSink file = new ByteSink();
        file.write(ascii("PAR1"));
        Util.writePageHeader(
                new PageHeader(PageType.DICTIONARY_PAGE, size, dictionary.size())
                        .setDictionary_page_header(new DictionaryPageHeader(count, Encoding.PLAIN)),
                file);
        file.write(dictionary.array(), 0, dictionary.size());
        int dataPage = file.size();
        Util.writePageHeader(
                new PageHeader(PageType.DATA_PAGE, ids.size(), compressedIds.size())
                        .setData_page_header(
                                new DataPageHeader(count, Encoding.RLE_DICTIONARY, Encoding.RLE, Encoding.RLE)),
                file);
        file.write(compressedIds.toByteArray());
        int footer = file.size();
        ColumnMetaData column = new ColumnMetaData(
                        Type.BYTE_ARRAY,
                        List.of(Encoding.PLAIN, Encoding.RLE_DICTIONARY),
                        List.of("text"),
                        CompressionCodec.SNAPPY,
                        count,
                        (long) size + ids.size(),
                        footer - 4L,
                        dataPage)
                .setDictionary_page_offset(4);
        List<SchemaElement> schema = List.of(
                new SchemaElement("schema").setNum_children(1),
                new SchemaElement("text")
                        .setType(Type.BYTE_ARRAY)
                        .setConverted_type(ConvertedType.UTF8)
                        .setRepetition_type(FieldRepetitionType.REQUIRED));
        Util.writeFileMetaData(
                new FileMetaData(
                        1,
                        schema,
                        count,
                        List.of(new RowGroup(List.of(new ColumnChunk(0).setMeta_data(column)), size, count))),
                file);
        file.writeFixed((long) file.size() - footer, Integer.BYTES);
        file.write(ascii("PAR1"));
        Files.write(path, file.toByteArray());
        return checksums;
    }

    /** The id, and then random characters that repeat after {@code period} of them. */
    private static long value(int id, int length, int period, OutputStream out) throws IOException {
        byte[] random = new byte[period];
        new SplittableRandom(id).nextBytes(random);
        byte[] piece = ascii(
                (id + "x" + Base64.getEncoder().withoutPadding().encodeToString(random)).repeat(1 + 60_000 / period));
        CRC32 checksum = new CRC32();
        for (int left = length; left > 0; left -= piece.length) {
            out.write(piece, 0, Math.min(left, piece.length));
            checksum.update(piece, 0, Math.min(left, piece.length));
        }
        return checksum.getValue();
    }

    private static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }
}
