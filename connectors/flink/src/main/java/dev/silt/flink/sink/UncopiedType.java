package dev.silt.flink.sink;

import java.io.IOException;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;

/**
 * Wraps a stream's type so that Flink passes elements to a chained operator without copying them. Flink copies a Java
 * record by reflection, which costs about as much as storing it. {@link Elements} copies only the mutable ones.
 */
final class UncopiedType<T> extends TypeInformation<T> {
    private static final long serialVersionUID = 1L;

    private final TypeInformation<T> type;

    private UncopiedType(TypeInformation<T> type) {
        this.type = type;
    }

    /**
     * Returns a view of a stream with this type, which only the next operator sees. The view has no partitioner, so it
     * adds no operator and keeps the routing.
     */
    static <T> DataStream<T> of(DataStream<T> stream) {
        PartitionTransformation<T> view = new PartitionTransformation<>(stream.getTransformation(), null);
        view.setOutputType(new UncopiedType<>(stream.getType()));
        return new DataStream<>(stream.getExecutionEnvironment(), view);
    }

    @Override
    public TypeSerializer<T> createSerializer(SerializerConfig config) {
        return new Serializer<>(type.createSerializer(config));
    }

    @Override
    public boolean isBasicType() {
        return false;
    }

    @Override
    public boolean isTupleType() {
        return false;
    }

    @Override
    public boolean isKeyType() {
        return false;
    }

    @Override
    public int getArity() {
        return 1;
    }

    @Override
    public int getTotalFields() {
        return 1;
    }

    @Override
    public Class<T> getTypeClass() {
        return type.getTypeClass();
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof UncopiedType;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof UncopiedType<?> uncopied && type.equals(uncopied.type);
    }

    @Override
    public int hashCode() {
        return type.hashCode();
    }

    @Override
    public String toString() {
        return type.toString();
    }

    /** Delegates to the real serializer, except that {@code copy} returns the element itself. */
    private static final class Serializer<T> extends TypeSerializer<T> {
        private static final long serialVersionUID = 1L;

        private final TypeSerializer<T> plain;

        Serializer(TypeSerializer<T> plain) {
            this.plain = plain;
        }

        @Override
        public T copy(T element) {
            return element;
        }

        @Override
        public T copy(T element, T reuse) {
            return element;
        }

        @Override
        public void copy(DataInputView in, DataOutputView out) throws IOException {
            plain.copy(in, out);
        }

        @Override
        public void serialize(T element, DataOutputView out) throws IOException {
            plain.serialize(element, out);
        }

        @Override
        public T deserialize(DataInputView in) throws IOException {
            return plain.deserialize(in);
        }

        @Override
        public T deserialize(T reuse, DataInputView in) throws IOException {
            return plain.deserialize(reuse, in);
        }

        @Override
        public boolean isImmutableType() {
            return plain.isImmutableType();
        }

        @Override
        public TypeSerializer<T> duplicate() {
            return new Serializer<>(plain.duplicate());
        }

        @Override
        public T createInstance() {
            return plain.createInstance();
        }

        @Override
        public int getLength() {
            return plain.getLength();
        }

        @Override
        public TypeSerializerSnapshot<T> snapshotConfiguration() {
            return plain.snapshotConfiguration();
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Serializer<?> serializer && plain.equals(serializer.plain);
        }

        @Override
        public int hashCode() {
            return plain.hashCode();
        }
    }
}
