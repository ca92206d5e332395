package dev.silt.flink.sink;

import dev.silt.columnar.compute.ByteSink;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.sort.BlockFormat;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.StructVector;
import dev.silt.flink.runtime.Step;
import dev.silt.table.log.LogEntry;
import dev.silt.table.model.TableMetadata;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.java.tuple.Tuple2;

/** Reads the blocks of a shuffle. Each comes with the metadata that its rows were fitted to. */
final class ShuffleReceiver implements Step<Tuple2<Integer, byte[]>> {
    private final Step<FittedRows> next;
    private final Map<ByteBuffer, TableMetadata> headers = new HashMap<>();

    ShuffleReceiver(Step<FittedRows> next) {
        this.next = next;
    }

    /**
     * Encodes a block with its metadata. It is not compressed, which would take nearly as long as writing the rows to
     * Parquet.
     */
    static byte[] message(byte[] metadata, Slice rows, ByteSink buffer) {
        buffer.resize(0);
        buffer.writeFixed(metadata.length, Integer.BYTES);
        buffer.write(metadata, 0, metadata.length);
        BlockFormat.write(List.of(rows), buffer);
        return buffer.toByteArray();
    }

    @Override
    public void accept(Tuple2<Integer, byte[]> addressed) throws IOException {
        ByteBuffer message = ByteBuffer.wrap(addressed.f1).order(ByteOrder.LITTLE_ENDIAN);
        byte[] json = new byte[message.getInt()];
        message.get(json);
        TableMetadata metadata = headers.get(ByteBuffer.wrap(json));
        if (metadata == null) {
            metadata = LogEntry.fromJson(0, json).actions(TableMetadata.class).get(0);
            headers.put(ByteBuffer.wrap(json), metadata);
        }
        next.accept(new FittedRows(
                metadata, new Batch((StructVector) BlockFormat.read(metadata.schema(), message), null)));
    }

    @Override
    public void flush() throws IOException {
        headers.clear();
        next.flush();
    }

    @Override
    public void close() {
        next.close();
    }
}
