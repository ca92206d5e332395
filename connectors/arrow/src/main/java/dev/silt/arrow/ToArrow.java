package dev.silt.arrow;

import dev.silt.columnar.parquet.schema.VariantGroups;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Values;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DecimalType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.ObjIntConsumer;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;

/** Copies one batch into new Arrow buffers. Buffers are not reused, so a consumer may keep those of earlier batches. */
final class ToArrow implements AutoCloseable {
    private final BufferAllocator allocator;
    private final List<ArrowFieldNode> nodes = new ArrayList<>();
    private final List<ArrowBuf> buffers = new ArrayList<>();

    ToArrow(BufferAllocator allocator) {
        this.allocator = allocator;
    }

    /** Copies a batch. The result holds its own references to the buffers, so it stays valid after {@link #close}. */
    ArrowRecordBatch copy(Batch batch) {
        batch.columns().forEach(this::add);
        return new ArrowRecordBatch(batch.size(), nodes, buffers);
    }

    @Override
    public void close() {
        buffers.forEach(ArrowBuf::close);
    }

    private void add(Vector column) {
        Vector vector = column.kind() == Kind.VARIANT ? VariantGroups.group((BytesVector) column) : column;
        int size = vector.size();
        nodes.add(new ArrowFieldNode(size, vector.nullCount()));
        addBits(Objects.requireNonNullElseGet(vector.validity(), () -> Bits.allSet(size)), size);
        if (vector instanceof StructVector struct) {
            struct.fields().forEach(this::add);
        } else if (vector instanceof ListVector list) {
            allocate(size + 1, Integer.BYTES).asIntBuffer().put(list.offsets(), 0, size + 1);
            add(list.elements());
        } else if (vector.type() instanceof DecimalType) {
            addDecimals(vector);
        } else if (vector instanceof BytesVector bytes) {
            addBytes(bytes);
        } else {
            addLongs(vector.kind(), ((LongVector) vector).values(), size);
        }
    }

    private void addBits(long[] bits, int size) {
        allocate(Bits.words(size), Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asLongBuffer()
                .put(bits, 0, Bits.words(size));
    }

    private void addLongs(Kind kind, long[] values, int size) {
        switch (kind) {
            case BOOLEAN -> {
                long[] flags = Bits.allocate(size);
                for (int i = 0; i < size; i++) {
                    flags[i >>> 6] |= (values[i] & 1) << i;
                }
                addBits(flags, size);
            }
            case BYTE -> addEach(size, Byte.BYTES, (data, i) -> data.put((byte) values[i]));
            case SHORT -> addEach(size, Short.BYTES, (data, i) -> data.putShort((short) values[i]));
            case INT, DATE -> addEach(size, Integer.BYTES, (data, i) -> data.putInt((int) values[i]));
            case FLOAT ->
                addEach(size, Float.BYTES, (data, i) -> data.putFloat((float) Double.longBitsToDouble(values[i])));
            default -> allocate(size, Long.BYTES).asLongBuffer().put(values, 0, size);
        }
    }

    private void addDecimals(Vector vector) {
        boolean lowFirst = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);
        addEach(vector.size(), Values.WIDE_DECIMAL_BYTES, (data, row) -> {
            long low = vector instanceof LongVector longs ? longs.getLong(row) : 0;
            long high = low >> 63;
            if (vector instanceof BytesVector wide && !wide.isNull(row)) {
                ByteBuffer halves = ByteBuffer.wrap(wide.data(), wide.start(row), Values.WIDE_DECIMAL_BYTES);
                high = halves.getLong();
                low = halves.getLong();
            }
            data.putLong(lowFirst ? low : high).putLong(lowFirst ? high : low);
        });
    }

    private void addBytes(BytesVector vector) {
        int size = vector.size();
        int[] offsets = new int[size + 1];
        for (int row = 0; row < size; row++) {
            offsets[row + 1] =
                    Math.addExact(offsets[row], vector.isNull(row) ? 0 : vector.end(row) - vector.start(row));
        }
        allocate(size + 1, Integer.BYTES).asIntBuffer().put(offsets);
        ByteBuffer data = allocate(offsets[size], 1);
        for (int row = 0; row < size; row++) {
            data.put(vector.data(), vector.start(row), offsets[row + 1] - offsets[row]);
        }
    }

    private void addEach(int size, int width, ObjIntConsumer<ByteBuffer> put) {
        ByteBuffer data = allocate(size, width);
        for (int row = 0; row < size; row++) {
            put.accept(data, row);
        }
    }

    private ByteBuffer allocate(int count, int width) {
        ArrowBuf buffer = allocator.buffer((long) count * width);
        buffers.add(buffer);
        buffer.writerIndex((long) count * width);
        return ArrowScalars.view(buffer, 0, count, width);
    }
}
