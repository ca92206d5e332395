package dev.silt.fuzz;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/**
 * Takes a Parquet file apart into samples: its footer, and the pages and indexes of its first row group. A mutated part goes
 * at the end of the file with its sizes and offsets put right, so that the mutation reaches the code that decodes it.
 */
final class ParquetParts {
    private static final int PAGES_PER_CHUNK = 2;

    private final String name;
    private final byte[] file;
    private final Consumer<byte[]> reader;
    private final int footerStart;
    private final FileMetaData footer;
    private final List<Sample> samples = new ArrayList<>();

    /** Points a chunk's metadata at the bytes that will follow the file's data, and returns those. */
    private interface Replacement {
        byte[] apply(ColumnChunk chunk, byte[] mutated) throws IOException;
    }

    private ParquetParts(String name, byte[] file, Consumer<byte[]> reader) throws IOException {
        this.name = name;
        this.file = file;
        this.reader = reader;
        footerStart = file.length
                - 8
                - ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(file.length - 8);
        footer = Util.readFileMetaData(new ByteArrayInputStream(file, footerStart, file.length));
    }

    /** {@code reader} is given whole files. */
    static List<Sample> of(String name, byte[] file, Consumer<byte[]> reader) throws IOException {
        ParquetParts parts = new ParquetParts(name, file, reader);
        parts.samples.add(new Sample(
                "footer of " + name,
                Arrays.copyOfRange(file, parts.footerStart, file.length - 8),
                mutated -> reader.accept(parts.assemble(new byte[0], mutated))));
        List<ColumnChunk> chunks = parts.footer.row_groups.get(0).columns;
        for (int column = 0; column < chunks.size(); column++) {
            parts.addPages(column, chunks.get(column).meta_data);
        }
        parts.addIndexes(chunks.size() - 1, chunks.get(chunks.size() - 1));
        return parts.samples;
    }

    private void addPages(int column, ColumnMetaData chunk) throws IOException {
        int start = (int) (chunk.dictionary_page_offset > 0 ? chunk.dictionary_page_offset : chunk.data_page_offset);
        int end = start + (int) chunk.total_compressed_size;
        add("chunk", column, start, end - start, this::moveChunk);
        ByteArrayInputStream pages = new ByteArrayInputStream(file, start, end - start);
        for (int page = 0; page < PAGES_PER_CHUNK && pages.available() > 0; page++) {
            int headerStart = end - pages.available();
            PageHeader header = Util.readPageHeader(pages);
            int bodyStart = end - pages.available();
            int bodyEnd = bodyStart + header.compressed_page_size;
            pages.skipNBytes(header.compressed_page_size);
            add("page " + page, column, bodyStart, bodyEnd - bodyStart, (moved, body) -> {
                PageHeader resized = header.deepCopy().setCompressed_page_size(body.length);
                resized.unsetCrc();
                if (header.uncompressed_page_size == header.compressed_page_size) {
                    resized.setUncompressed_page_size(body.length);
                }
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                bytes.write(file, start, headerStart - start);
                Util.writePageHeader(resized, bytes);
                bytes.writeBytes(body);
                bytes.write(file, bodyEnd, end - bodyEnd);
                return moveChunk(moved, bytes.toByteArray());
            });
        }
    }

    private byte[] moveChunk(ColumnChunk chunk, byte[] pages) {
        chunk.unsetOffset_index_offset();
        chunk.unsetOffset_index_length();
        chunk.unsetColumn_index_offset();
        chunk.unsetColumn_index_length();
        chunk.meta_data.unsetDictionary_page_offset();
        chunk.meta_data.setData_page_offset(footerStart).setTotal_compressed_size(pages.length);
        return pages;
    }

    private void addIndexes(int column, ColumnChunk chunk) {
        add("column index", column, chunk.column_index_offset, chunk.column_index_length, (moved, index) -> {
            moved.setColumn_index_offset(footerStart).setColumn_index_length(index.length);
            return index;
        });
        add("offset index", column, chunk.offset_index_offset, chunk.offset_index_length, (moved, index) -> {
            moved.setOffset_index_offset(footerStart).setOffset_index_length(index.length);
            return index;
        });
        ColumnMetaData metadata = chunk.meta_data;
        add("bloom filter", column, metadata.bloom_filter_offset, metadata.bloom_filter_length, (moved, filter) -> {
            moved.meta_data.setBloom_filter_offset(footerStart).setBloom_filter_length(filter.length);
            return filter;
        });
    }

    private void add(String part, int column, long start, int length, Replacement replacement) {
        if (length == 0) {
            return;
        }
        byte[] bytes = Arrays.copyOfRange(file, (int) start, (int) start + length);
        samples.add(new Sample(part + " of column " + column + " of " + name, bytes, mutated -> {
            FileMetaData changed = footer.deepCopy();
            ByteArrayOutputStream encoded = new ByteArrayOutputStream();
            try {
                byte[] moved =
                        replacement.apply(changed.row_groups.get(0).columns.get(column), mutated);
                Util.writeFileMetaData(changed, encoded);
                reader.accept(assemble(moved, encoded.toByteArray()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }));
    }

    private byte[] assemble(byte[] moved, byte[] encodedFooter) {
        return ByteBuffer.allocate(footerStart + moved.length + encodedFooter.length + 8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(file, 0, footerStart)
                .put(moved)
                .put(encodedFooter)
                .putInt(encodedFooter.length)
                .put("PAR1".getBytes(StandardCharsets.US_ASCII))
                .array();
    }
}
