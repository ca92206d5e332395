package dev.silt.protobuf;

import com.google.protobuf.AbstractMessage;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.MessageOrBuilder;
import dev.silt.columnar.rows.Accessor;
import dev.silt.columnar.rows.RowField;
import dev.silt.columnar.rows.SizeEstimate;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.TimestampType;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads one field of Protobuf messages. A generated class is read through its getters, which the JVM can inline.
 * Protobuf's own reflection would cost more than all the rest of a write.
 */
final class MessageField extends RowField {
    /**
     * How many levels of nested messages may count as fixed-size. Deeper ones are measured row by row. The limit also
     * ends the recursion for a message type that contains itself.
     */
    private static final int LEVELS_OF_FIXED_SIZE = 2;

    /** The seconds from 1970 until the year 10000. */
    private static final long MOST_SECONDS = 253_402_300_800L;

    private static final Set<String> MESSAGE_METHODS = Arrays.stream(DynamicMessage.class.getMethods())
            .map(Method::getName)
            .collect(Collectors.toUnmodifiableSet());

    /**
     * The suffixes that protoc adds to a field's name in its other methods, after the field's number if two names
     * clash.
     */
    private static final Pattern SUFFIXES =
            Pattern.compile("[0-9]*(Count|Bytes|Value|Map|Builder|OrBuilder)?(List|Map)?");

    private final FieldDescriptor field;
    private final boolean nullable;
    private final boolean isTimestamp;

    /** What reflection gives for a field that is not set. Null for a message. */
    private final @Nullable Object unset;

    private final UnaryOperator<Object> conversion;
    private final @Nullable Accessor getter;
    private final @Nullable Accessor presence;

    MessageField(Class<?> type, FieldDescriptor field) {
        super(field.getName(), fixedBytes(field, 0));
        this.field = field;
        nullable = field.hasPresence() && !field.hasDefaultValue();
        boolean isMessage = field.getJavaType() == FieldDescriptor.JavaType.MESSAGE;
        isTimestamp = isMessage && !field.isRepeated() && WellKnown.of(field.getMessageType()) == WellKnown.TIMESTAMP;
        unset = isMessage ? null : field.getDefaultValue();
        conversion = ProtobufValues.conversion(field);
        // Maps and enums are read by reflection. Only that gives the number of an enum value that the generated class
        // does not know.
        boolean reflects = field.isMapField() || field.getJavaType() == FieldDescriptor.JavaType.ENUM;
        presence = nullable ? accessor(type, "has", "") : null;
        getter = reflects || (nullable && presence == null)
                ? null
                : accessor(type, "get", field.isRepeated() ? "List" : "");
    }

    // An instanceof check against a class is much cheaper than a cast to an interface.
    static MessageOrBuilder message(Object row) {
        return row instanceof AbstractMessage message ? message : (MessageOrBuilder) row;
    }

    @Override
    protected @Nullable Object get(Object row) {
        Object value = rawOrNull(row);
        return value == null ? null : conversion.apply(value);
    }

    @Override
    protected void objects(@Nullable Object[] rows, int size, @Nullable Object[] into) {
        if (getter != null && !nullable && ProtobufValues.isPlain(field)) {
            getter.objects(rows, size, into);
        } else {
            super.objects(rows, size, into);
        }
    }

    @Override
    protected @Nullable Vector vector(DataType type, @Nullable Object[] rows, int size) {
        if (isTimestamp && type instanceof TimestampType) {
            return timestamps(rows, size);
        }
        if (getter == null || !ProtobufValues.isPlain(field) || !getter.hasBitsOf(Kind.of(type))) {
            return null;
        }
        long[] validity = null;
        if (presence != null) {
            long[] present = presence.bits(rows, size);
            validity = Bits.allocate(size);
            for (int i = 0; i < size; i++) {
                validity[i >>> 6] |= present[i] << i;
            }
        }
        return new LongVector(type, size, getter.bits(rows, size), validity);
    }

    @Override
    protected long weigh(Object row, int depth) {
        Object value =
                field.getJavaType() == FieldDescriptor.JavaType.MESSAGE && !field.isRepeated() ? get(row) : raw(row);
        if (value instanceof String text) {
            return text.length();
        } else if (value instanceof ByteString bytes) {
            return bytes.size();
        }
        return field.getJavaType() == FieldDescriptor.JavaType.ENUM
                ? (long) Long.BYTES * message(row).getRepeatedFieldCount(field)
                : SizeEstimate.of(value, depth);
    }

    /** The fast path for timestamps. Returns null if a value is out of range, so that the general path checks it. */
    private @Nullable Vector timestamps(@Nullable Object[] rows, int size) {
        long[] micros = new long[size];
        long[] validity = Bits.allSet(size);
        for (int i = 0; i < size; i++) {
            Object row = rows[i];
            Object time = row == null ? null : rawOrNull(row);
            if (time == null) {
                Bits.clear(validity, i);
                continue;
            }
            long seconds = WellKnown.seconds(message(time));
            if (seconds < -MOST_SECONDS || seconds > MOST_SECONDS) {
                return null;
            }
            micros[i] = seconds * 1_000_000 + Math.floorDiv(WellKnown.nanos(message(time)), 1000);
        }
        return new LongVector(TimestampType.TIMESTAMP, size, micros, validity);
    }

    private @Nullable Object rawOrNull(Object row) {
        if (!nullable) {
            return raw(row);
        } else if (presence != null) {
            return Boolean.TRUE.equals(presence.get(row)) ? raw(row) : null;
        } else if (unset == null) {
            return message(row).hasField(field) ? raw(row) : null;
        }
        // getField and hasField each search the fields, so hasField is called only if the value equals the default.
        Object value = raw(row);
        return !value.equals(unset) || message(row).hasField(field) ? value : null;
    }

    private Object raw(Object row) {
        return getter == null ? message(row).getField(field) : Objects.requireNonNull(getter.get(row));
    }

    /** Returns the generated accessor, or null if the field must be read through Protobuf's reflection. */
    private @Nullable Accessor accessor(Class<?> type, String prefix, String suffix) {
        String name = prefix + camelCase(field.getName()) + suffix;
        if (!hasOwnName(name)) {
            return null;
        }
        try {
            Method method = type.getDeclaredMethod(name);
            return Modifier.isStatic(method.getModifiers())
                    ? null
                    : new Accessor(MethodHandles.publicLookup().unreflect(method), name + "() of " + type.getName());
        } catch (NoSuchMethodException | IllegalAccessException notGenerated) {
            return null;
        }
    }

    /**
     * Whether a method of this name can only belong to this field. That is not so for {@code serialized_size}, for
     * {@code item_count} beside a repeated field {@code item}, or for {@code kind_case} beside a oneof {@code kind}.
     */
    private boolean hasOwnName(String method) {
        Descriptor owner = field.getContainingType();
        String stem = method.substring("get".length());
        return !MESSAGE_METHODS.contains(method)
                && owner.getOneofs().stream().noneMatch(oneof -> stem.equals(camelCase(oneof.getName()) + "Case"))
                && owner.getFields().stream()
                        .filter(other -> !other.equals(field))
                        .map(other -> camelCase(other.getName()))
                        .noneMatch(other -> stem.startsWith(other)
                                && SUFFIXES.matcher(stem.substring(other.length()))
                                        .matches());
    }

    private static String camelCase(String name) {
        StringBuilder camel = new StringBuilder();
        boolean starts = true;
        for (int i = 0; i < name.length(); i++) {
            char letter = name.charAt(i);
            if (letter != '_') {
                camel.append(starts ? Character.toUpperCase(letter) : letter);
            }
            starts = !Character.isLetter(letter);
        }
        return camel.toString();
    }

    private static long fixedBytes(FieldDescriptor field, int depth) {
        FieldDescriptor.JavaType type = field.getJavaType();
        if (field.isRepeated()
                || type == FieldDescriptor.JavaType.STRING
                || type == FieldDescriptor.JavaType.BYTE_STRING) {
            return UNBOUNDED;
        } else if (type != FieldDescriptor.JavaType.MESSAGE) {
            return Long.BYTES;
        }
        long bytes = 0;
        for (FieldDescriptor part : field.getMessageType().getFields()) {
            long size = depth == LEVELS_OF_FIXED_SIZE ? UNBOUNDED : fixedBytes(part, depth + 1);
            if (size == UNBOUNDED) {
                return UNBOUNDED;
            }
            bytes += size;
        }
        return bytes;
    }
}
