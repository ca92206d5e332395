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
 * Collects the page index and the footer of one file. Thrift objects take about ten times their serialized size, so in
 * a file of many column chunks the row group entries are held serialized.
 */
final class FileFooter {
    private static final int MOST_CHUNKS_AS_OBJECTS = 2048;

    /** This must be in a form that parquet-java can parse, or it distrusts the file's statistics. */
    private static final String CREATED_BY = "silt version 0.1.0 (build release)";

    /**
     * Spark 3 does not know the calendar of a file without this key, and by default refuses its dates before 1582 and
     * timestamps before 1900. A version of 3 or later tells it that the calendar is the proleptic Gregorian.
     */
    private static final KeyValue GREGORIAN_CALENDAR = new KeyValue("org.apache.spark.version").setValue("3.5.0");

    private final WriteSchema schema;
    private final List<KeyValue> keyValues = new ArrayList<>();
    private final List<Group> groups = new ArrayList<>();
    private long chunkCount;
    private long columnIndexBytes;
    private long offsetIndexBytes;
    private long serialisedBytes;

    /** A row group's entry, parsed or serialized, and its indexes with their offsets among all indexes of that kind. */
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

    /** Adds a row group whose entry is complete except for the file offsets of its indexes. */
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

    /** Writes the footer of a file whose page index starts at {@code indexPosition}, and releases the row groups. */
    void write(long rows, long indexPosition, OutputStream out) throws IOException {
        List<RowGroup> entries = new AbstractList<>() {
            @Override
            public RowGroup get(int index) {
                return withIndexOffsets(groups.get(index), indexPosition);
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

    /** Returns a row group's entry with the file offsets of its indexes filled in. */
    private RowGroup withIndexOffsets(Group group, long indexPosition) {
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
