package dev.silt.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.MessageOrBuilder;
import dev.silt.columnar.rows.RowType;
import io.delta.kernel.types.StructType;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The fields of the messages of one class and descriptor. */
final class MessageType extends RowType {
    private static final int MOST_DESCRIPTORS = 1024;

    /** A generated class has one descriptor, and {@link DynamicMessage} any number. */
    private static final ClassValue<Map<Descriptor, MessageType>> TYPES = new ClassValue<>() {
        @Override
        protected Map<Descriptor, MessageType> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    private final Class<?> type;
    private final Descriptor descriptor;

    private MessageType(Class<?> type, Descriptor descriptor) {
        super(descriptor.getFields().stream()
                .map(field -> new MessageField(type, field))
                .toList());
        this.type = type;
        this.descriptor = descriptor;
    }

    static MessageType of(MessageOrBuilder message) {
        Map<Descriptor, MessageType> types = TYPES.get(message.getClass());
        MessageType known = types.get(message.getDescriptorForType());
        if (known != null) {
            return known;
        }
        if (types.size() >= MOST_DESCRIPTORS) {
            types.clear();
        }
        return types.computeIfAbsent(
                message.getDescriptorForType(), descriptor -> new MessageType(message.getClass(), descriptor));
    }

    @Override
    protected boolean describes(Object row) {
        return row.getClass() == type
                && descriptor.equals(MessageField.message(row).getDescriptorForType());
    }

    @Override
    protected StructType columns() {
        return ProtobufSchemas.toDelta(descriptor);
    }

    @Override
    protected boolean isMutable(Object row) {
        return row instanceof Message.Builder;
    }
}
