package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.parquet.schema.WriteSchema;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * Collects the page index and the footer of one file. Thrift's objects take ten times the bytes that they stand for, so in
 * a file of many column chunks the row groups wait in their serialised form.
 */
final class FileFooter {
    private static final int MOST_CHUNKS_AS_OBJECTS = 2048;

    /** In the form that parquet-java parses; it distrusts the statistics of a writer whose name it cannot. */
    private static final String CREATED_BY = "silt version 0.1.0 (build release)";

    /**
     * Spark 3 takes a file without its version key to be in a calendar unknown to it, and by default refuses dates before
     * 1582 and times before 1900. From version 3 on, the key means the proleptic Gregorian calendar.
     */
    private static final KeyValue GREGORIAN_CALENDAR = new KeyValue("org.apache.spark.version").setValue("3.5.0");

    private final WriteSchema schema;
    private final List<KeyValue> keyValues = new ArrayList<>();
    private final List<Group> groups = new ArrayList<>();
    private long chunkCount;
    private long columnIndexBytes;
    private long offsetIndexBytes;
    private long serialisedBytes;

    /** A row group's entry, as objects or serialised, and its indexes with where they start among those of their kind. */
    private record Group(
            @Nullable RowGroup entry,
            byte @Nullable [] serialised,
            byte[] columnIndexes,
            long columnIndexStart,
            byte[] offsetIndexes,
            long offsetIndexStart) {}

    FileFooter(WriteSchema schema, Map<String, String> metadata) {
        keyValues.add(GREGORIAN_CALENDAR);
        metadata.forEach(this::addKeyValue);
        this.schema = schema;
    }

    void addKeyValue(String key, String value) {
        keyValues.add(new KeyValue(key).setValue(value));
    }

    /** Adds a row group whose entry is complete but for the places of its indexes. */
    void add(RowGroup entry, List<ChunkMetadata> chunks) {
        ByteSink columnIndexes = new ByteSink();
        ByteSink offsetIndexes = new ByteSink();
        for (ChunkMetadata chunk : chunks) {
            byte[] index = chunk.columnIndex();
            if (index != null) {
                chunk.footerEntry().setColumn_index_length(index.length);
                columnIndexes.write(index, 0, index.length);
            }
            chunk.footerEntry().setOffset_index_length(chunk.offsetIndex().length);
            offsetIndexes.write(chunk.offsetIndex(), 0, chunk.offsetIndex().length);
        }
        chunkCount += chunks.size();
        byte[] serialised = chunkCount <= MOST_CHUNKS_AS_OBJECTS
                ? null
                : Thrift.bytes(new FileMetaData(1, List.of(), 0, List.of(entry)), Util::writeFileMetaData);
        groups.add(new Group(
                serialised == null ? entry : null,
                serialised,
                columnIndexes.toByteArray(),
                columnIndexBytes,
                offsetIndexes.toByteArray(),
                offsetIndexBytes));
        columnIndexBytes += columnIndexes.size();
        offsetIndexBytes += offsetIndexes.size();
        serialisedBytes += serialised == null ? 0 : serialised.length;
    }

    /** The part of its heap that grows with the file. */
    long heapBytes() {
        return columnIndexBytes + offsetIndexBytes + serialisedBytes;
    }

    /** Writes the page index. */
    void writeIndexes(OutputStream out) throws IOException {
        for (Group group : groups) {
            out.write(group.columnIndexes);
        }
        for (Group group : groups) {
            out.write(group.offsetIndexes);
        }
    }

    /** Writes the footer of a file whose page index starts at {@code indexPosition}, and lets go of the row groups. */
    void write(long rows, long indexPosition, OutputStream out) throws IOException {
        List<RowGroup> entries = new AbstractList<>() {
            @Override
            public RowGroup get(int index) {
                return placed(groups.get(index), indexPosition);
            }

            @Override
            public int size() {
                return groups.size();
            }
        };
        Util.writeFileMetaData(
                new FileMetaData(1, schema.elements(), rows, entries)
                        .setCreated_by(CREATED_BY)
                        .setKey_value_metadata(keyValues)
                        .setColumn_orders(Collections.nCopies(
                                schema.leaves().size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder()))),
                out);
        groups.clear();
    }

    /** The entry of a row group, with the places of its indexes. */
    private RowGroup placed(Group group, long indexPosition) {
        RowGroup entry = group.entry == null ? parse(Objects.requireNonNull(group.serialised)) : group.entry;
        long columnIndex = indexPosition + group.columnIndexStart;
        long offsetIndex = indexPosition + columnIndexBytes + group.offsetIndexStart;
        for (ColumnChunk chunk : entry.getColumns()) {
            if (chunk.isSetColumn_index_length()) {
                chunk.setColumn_index_offset(columnIndex);
                columnIndex += chunk.getColumn_index_length();
            }
            chunk.setOffset_index_offset(offsetIndex);
            offsetIndex += chunk.getOffset_index_length();
        }
        return entry;
    }

    private static RowGroup parse(byte[] serialised) {
        try {
            return Util.readFileMetaData(new ByteArrayInputStream(serialised))
                    .getRow_groups()
                    .get(0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
