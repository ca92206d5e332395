package dev.silt.flink.sink;

import dev.silt.columnar.sort.BlockFormat;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import dev.silt.flink.runtime.Step;
import dev.silt.table.log.LogEntry;
import dev.silt.table.model.TableMetadata;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.java.tuple.Tuple2;

/** Reads the blocks of a shuffle. Each comes with the metadata that its rows were fitted to. */
final class ShuffleReceiver implements Step<Tuple2<Integer, byte[]>> {
    private final Step<FittedRows> next;
    private final Map<ByteBuffer, Header> headers = new HashMap<>();

    private record Header(TableMetadata metadata, StructType schema) {}

    ShuffleReceiver(Step<FittedRows> next) {
        this.next = next;
    }

    static byte[] message(byte[] metadata, byte[] block) {
        return ByteBuffer.allocate(Integer.BYTES + metadata.length + block.length)
                .putInt(metadata.length)
                .put(metadata)
                .put(block)
                .array();
    }

    @Override
    public void accept(Tuple2<Integer, byte[]> addressed) throws IOException {
        byte[] message = addressed.f1;
        int blockStart = Integer.BYTES + ByteBuffer.wrap(message).getInt();
        byte[] json = Arrays.copyOfRange(message, Integer.BYTES, blockStart);
        Header header = headers.get(ByteBuffer.wrap(json));
        if (header == null) {
            TableMetadata metadata =
                    LogEntry.fromJson(0, json).actions(TableMetadata.class).get(0);
            header = new Header(metadata, metadata.schema());
            headers.put(ByteBuffer.wrap(json), header);
        }
        Vector rows = BlockFormat.read(header.schema(), Arrays.copyOfRange(message, blockStart, message.length));
        next.accept(new FittedRows(header.metadata(), new Batch((StructVector) rows, null)));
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
