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
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SortingColumn;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Lays encoded row groups into one file, and ends it with the page index and the footer. */
final class FileAssembler {
    private static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);
    private static final int BUFFER_BYTES = 128 << 10;
    private static final int SYNC_BYTES = 8 << 20;

    /** In the form that parquet-java parses; it distrusts the statistics of a writer whose name it cannot. */
    private static final String CREATED_BY = "silt version 0.1.0 (build release)";

    /**
     * Spark 3 takes a file without its version key to be in a calendar unknown to it, and by default refuses dates before
     * 1582 and times before 1900. From version 3 on, the key means the proleptic Gregorian calendar.
     */
    private static final KeyValue GREGORIAN_CALENDAR = new KeyValue("org.apache.spark.version").setValue("3.5.0");

    private final OutputFile file;
    private final WriteSchema schema;
    private final ParquetOptions options;
    private final ByteSink buffer = new ByteSink();
    private final List<RowGroup> rowGroups = new ArrayList<>();
    private final List<ChunkMetadata> chunks = new ArrayList<>();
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
        rowGroups.add(group);
        chunks.addAll(added);
        bounds.add(encoded, added);
        rows += groupRows;
    }

    /** Has the disk work on the row groups so far while the next are encoded. */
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

    /** The system reports a failed write to only one sync, so no outcome may be dropped. */
    private void awaitSync() {
        if (syncing != null) {
            syncedBytes = syncing.join();
        }
    }

    /** Writes the end of the file and makes it durable. */
    WrittenFile finish() {
        for (ChunkMetadata chunk : chunks) {
            byte[] index = chunk.columnIndex();
            if (index != null) {
                chunk.footerEntry().setColumn_index_offset(position).setColumn_index_length(index.length);
                write(index);
            }
        }
        for (ChunkMetadata chunk : chunks) {
            ColumnChunk entry = chunk.footerEntry();
            entry.setOffset_index_offset(position).setOffset_index_length(chunk.offsetIndex().length);
            write(chunk.offsetIndex());
        }
        FileMetaData footer = new FileMetaData(1, schema.elements(), rows, rowGroups)
                .setCreated_by(CREATED_BY)
                .setKey_value_metadata(List.of(GREGORIAN_CALENDAR))
                .setColumn_orders(
                        Collections.nCopies(schema.leaves().size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
        byte[] footerBytes = Thrift.bytes(footer, Util::writeFileMetaData);
        write(footerBytes);
        write(ByteBuffer.allocate(Integer.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(footerBytes.length)
                .array());
        write(MAGIC);
        awaitSync();
        try {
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
        try {
            if (buffer.size() + bytes.length > BUFFER_BYTES) {
                flush();
            }
            if (bytes.length > BUFFER_BYTES) {
                file.write(bytes, 0, bytes.length);
            } else {
                buffer.write(bytes, 0, bytes.length);
            }
        } catch (IOException e) {
            throw failure(e);
        }
        position += bytes.length;
    }

    private void flush() throws IOException {
        file.write(buffer.array(), 0, buffer.size());
        buffer.resize(0);
    }

    private SiltException failure(IOException cause) {
        return StorageException.of("write " + file.location(), cause);
    }
}
