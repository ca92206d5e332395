package dev.silt.columnar.parquet.write;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.io.OutputFile;
import dev.silt.columnar.parquet.schema.WriteSchema;
import dev.silt.columnar.parquet.write.EncodedChunk.Page;
import dev.silt.columnar.sort.SortKey;
import dev.silt.columnar.task.Workers;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SortingColumn;
import org.jspecify.annotations.Nullable;

/** Writes encoded row groups to one file, and ends it with the page index and the footer. */
final class FileAssembler {
    private static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);
    private static final int BUFFER_BYTES = 128 << 10;
    private static final int SYNC_BYTES = 8 << 20;

    private final OutputFile file;
    private final WriteSchema schema;
    private final ParquetOptions options;
    private final ByteSink buffer = new ByteSink();
    private final FileFooter footer;
    private final FileBounds bounds;
    private Workers.@Nullable Task<Long> syncing;
    private long syncedBytes;
    private long position;
    private long rows;

    FileAssembler(OutputFile file, WriteSchema schema, ParquetOptions options) {
        this.file = file;
        this.schema = schema;
        this.options = options;
        this.bounds = new FileBounds(schema);
        this.footer = new FileFooter(schema, options.keyValues());
        buffer.write(MAGIC, 0, MAGIC.length);
        position = MAGIC.length;
    }

    /** Appends a row group. */
    void add(int groupRows, List<EncodedChunk> encoded) {
        RowGroup group = new RowGroup().setNum_rows(groupRows).setFile_offset(position);
        List<ChunkMetadata> added = new ArrayList<>();
        for (EncodedChunk chunk : encoded) {
            ChunkMetadata metadata = ChunkMetadata.of(chunk, position, options);
            for (Page page : chunk.storedPages()) {
                write(page.header());
                page.body().drain(this::write);
            }
            added.add(metadata);
            group.addToColumns(metadata.footerEntry());
            group.setTotal_byte_size(group.getTotal_byte_size()
                    + metadata.footerEntry().getMeta_data().getTotal_uncompressed_size());
        }
        group.setTotal_compressed_size(position - group.getFile_offset()).setSorting_columns(sortingColumns());
        for (int i = 0; i < encoded.size(); i++) {
            byte[] bloomFilter = encoded.get(i).bloomFilter();
            if (bloomFilter != null) {
                added.get(i)
                        .footerEntry()
                        .getMeta_data()
                        .setBloom_filter_offset(position)
                        .setBloom_filter_length(bloomFilter.length);
                write(bloomFilter);
            }
        }
        footer.add(group, added);
        bounds.add(encoded, added);
        rows += groupRows;
    }

    void addKeyValue(String key, String value) {
        footer.addKeyValue(key, value);
    }

    /** The heap that the footer takes so far. */
    long footerBytes() {
        return footer.heapBytes();
    }

    /** Starts syncing the row groups written so far, so that the disk works while the next ones are encoded. */
    void syncInBackground(Workers workers) {
        if (position - syncedBytes >= SYNC_BYTES && (syncing == null || syncing.isDone())) {
            awaitSync();
            long bytes = position;
            syncing = workers.offload(() -> {
                try {
                    file.sync();
                } catch (IOException e) {
                    throw failure(e);
                }
                return bytes;
            });
        }
    }

    /** Always joins the last sync, because the operating system reports a failed write to only one sync call. */
    private void awaitSync() {
        if (syncing != null) {
            syncedBytes = syncing.join();
        }
    }

    /** Writes the end of the file and makes it durable. */
    WrittenFile finish() {
        OutputStream out = new OutputStream() {
            @Override
            public void write(int value) {
                buffer.write(value);
                position++;
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                FileAssembler.this.write(bytes, offset, length);
            }
        };
        try {
            long indexPosition = position;
            footer.writeIndexes(out);
            long footerPosition = position;
            footer.write(rows, indexPosition, out);
            write(ByteBuffer.allocate(Integer.BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt(Math.toIntExact(position - footerPosition))
                    .array());
            write(MAGIC);
            awaitSync();
            flush();
            file.finish();
        } catch (IOException e) {
            throw failure(e);
        }
        return new WrittenFile(position, rows, bounds.byColumn(rows));
    }

    /** Releases the file, which removes it unless it was finished. */
    void close() {
        if (syncing != null) {
            syncing.discard();
        }
        file.close();
    }

    private @Nullable List<SortingColumn> sortingColumns() {
        List<SortingColumn> columns = new ArrayList<>();
        for (SortKey key : options.sortedBy()) {
            for (int leaf = 0; leaf < schema.leaves().size(); leaf++) {
                if (schema.leaves().get(leaf).names().equals(key.column().names())) {
                    columns.add(new SortingColumn(leaf, key.descending(), key.nullsFirst()));
                }
            }
        }
        return columns.isEmpty() ? null : columns;
    }

    private void write(byte[] bytes) {
        write(bytes, 0, bytes.length);
    }

    private void write(byte[] bytes, int offset, int length) {
        try {
            if (buffer.size() + length > BUFFER_BYTES) {
                flush();
            }
            if (length > BUFFER_BYTES) {
                file.write(bytes, offset, length);
            } else {
                buffer.write(bytes, offset, length);
            }
        } catch (IOException e) {
            throw failure(e);
        }
        position += length;
    }

    private void flush() throws IOException {
        file.write(buffer.array(), 0, buffer.size());
        buffer.resize(0);
    }

    private SiltException failure(IOException cause) {
        return StorageException.of("write " + file.location(), cause);
    }
}
