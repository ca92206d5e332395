package dev.silt.table.write;

import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.vector.StructVector;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A buffer for one partition, which writes rows in their input order. */
final class StreamingPartitionBuffer implements PartitionBuffer {
    private final PartitionWriter writer;
    private boolean handedOver;

    StreamingPartitionBuffer(PartitionWriter writer) {
        this.writer = writer;
    }

    @Override
    public void add(StructVector rows, int @Nullable [] partitions) {
        writer.rows().write(Slice.of(rows));
    }

    @Override
    public long heldBytes() {
        return writer.rows().heldBytes();
    }

    @Override
    public void release() {
        writer.rows().flush();
    }

    @Override
    public boolean hasSpilled() {
        return false;
    }

    @Override
    public void finish(Consumer<PartitionWriter> done) {
        handedOver = true;
        done.accept(writer);
    }

    @Override
    public void close() {
        if (!handedOver) {
            writer.close();
        }
    }
}
