package dev.silt.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Message;
import com.google.protobuf.MessageOrBuilder;
import dev.silt.columnar.Internal;
import dev.silt.columnar.rows.RowFormat;
import dev.silt.columnar.rows.RowFormats;
import dev.silt.columnar.rows.RowType;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructType;
import org.jspecify.annotations.Nullable;

/** Takes Protobuf's generated and dynamic messages as rows. */
@Internal
public final class ProtobufFormat implements RowFormat {
    @Override
    public boolean handles(Class<?> type) {
        return MessageOrBuilder.class.isAssignableFrom(type) || ByteString.class.isAssignableFrom(type);
    }

    @Override
    public @Nullable Object plain(Object value, @Nullable DataType type) {
        if (value instanceof ByteString bytes) {
            return bytes.toByteArray();
        } else if (type instanceof StructType) {
            return value;
        }
        MessageOrBuilder message = MessageField.message(value);
        WellKnown wellKnown = WellKnown.of(message.getDescriptorForType());
        return wellKnown == null ? value : RowFormats.plain(wellKnown.value(message), type);
    }

    @Override
    public @Nullable RowType rowType(Object value) {
        return value instanceof MessageOrBuilder message && WellKnown.of(message.getDescriptorForType()) == null
                ? MessageType.of(message)
                : null;
    }

    @Override
    public @Nullable DataType declaredType(Class<?> type) {
        if (ByteString.class.isAssignableFrom(type)) {
            return BinaryType.BINARY;
        }
        try {
            return ProtobufSchemas.type(
                    (Descriptor) type.getMethod("getDescriptor").invoke(null));
        } catch (ReflectiveOperationException notGenerated) {
            return null;
        }
    }

    @Override
    public Object copy(Object value) {
        return value instanceof Message.Builder builder ? builder.buildPartial() : value;
    }
}
