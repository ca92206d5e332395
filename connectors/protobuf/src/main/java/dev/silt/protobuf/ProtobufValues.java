package dev.silt.protobuf;

import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.MessageOrBuilder;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Converts field values to plain Java ones. Nested messages are left as they are, and converted with their own column.
 */
final class ProtobufValues {
    private ProtobufValues() {}

    static boolean isUnsigned(FieldDescriptor field) {
        return switch (field.getType()) {
            case UINT32, FIXED32, UINT64, FIXED64 -> true;
            default -> false;
        };
    }

    /** Whether the values of a field need no conversion. */
    static boolean isPlain(FieldDescriptor field) {
        return !field.isMapField() && !isUnsigned(field) && field.getJavaType() != FieldDescriptor.JavaType.ENUM;
    }

    static UnaryOperator<Object> conversion(FieldDescriptor field) {
        if (isPlain(field)) {
            return value -> value;
        } else if (field.isMapField()) {
            return entries -> map((List<?>) entries);
        }
        return field.isRepeated()
                ? values -> ((List<?>) values)
                        .stream().map(value -> single(field, value)).toList()
                : value -> single(field, value);
    }

    /** The value of the field of this number, which is not repeated. */
    static Object field(MessageOrBuilder message, int number) {
        FieldDescriptor field = message.getDescriptorForType().findFieldByNumber(number);
        return single(field, message.getField(field));
    }

    private static Object single(FieldDescriptor field, Object value) {
        if (value instanceof EnumValueDescriptor constant) {
            // An enum value from a newer schema has no name here, so its number is stored, as in Protobuf's JSON
            // format.
            return constant.getIndex() < 0 ? Integer.toString(constant.getNumber()) : constant.getName();
        } else if (!isUnsigned(field)) {
            return value;
        } else if (value instanceof Integer small) {
            return Integer.toUnsignedLong(small);
        }
        long large = (Long) value;
        return large >= 0 ? BigDecimal.valueOf(large) : new BigDecimal(Long.toUnsignedString(large));
    }

    /** Converts map entries. If two have the same key the last wins, as Protobuf specifies. */
    static Map<Object, Object> map(List<?> entries) {
        Map<Object, Object> map = new LinkedHashMap<>();
        for (Object entry : entries) {
            map.put(field((MessageOrBuilder) entry, 1), field((MessageOrBuilder) entry, 2));
        }
        return map;
    }
}
