package dev.silt.text;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.compute.Days;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.BytesBuilder;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Values;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns cells into a vector of a given type. A value that the type cannot hold is an error. */
final class Conversion {
    private final Cells cells;
    private final DataType type;
    private final Kind kind;
    private final ValueReader reader;

    private Conversion(Cells cells, DataType type) {
        this.cells = cells;
        this.type = type;
        this.kind = Kind.of(type);
        this.reader = new ValueReader(cells.spelling());
    }

    static Vector to(Cells cells, DataType type) {
        return switch (Kind.of(type)) {
            case STRING -> new BytesVector(type, cells.size, cells.offsets, cells.data, notNull(cells));
            case STRUCT -> struct(cells, (StructType) type);
            case ARRAY, MAP -> list(cells, type, to(cells.elements(), ListVector.elementType(type)));
            case BINARY, WIDE_DECIMAL -> new Conversion(cells, type).bytes();
            default -> new Conversion(cells, type).longs();
        };
    }

    static Vector list(Cells cells, DataType type, Vector elements) {
        return new ListVector(type, cells.size, cells.elementOffsets(), elements, validity(cells, Cells.ARRAY));
    }

    /** The cells that have this tag. */
    static long[] validity(Cells cells, byte tag) {
        long[] bits = Bits.allSet(cells.size);
        for (int i = 0; i < cells.size; i++) {
            if (cells.tags[i] != tag) {
                Bits.clear(bits, i);
            }
        }
        return bits;
    }

    private static long[] notNull(Cells cells) {
        long[] bits = Bits.allSet(cells.size);
        for (int i = 0; i < cells.size; i++) {
            if (cells.tags[i] == Cells.NULL) {
                Bits.clear(bits, i);
            }
        }
        return bits;
    }

    private static Vector struct(Cells cells, StructType type) {
        List<Vector> fields = new ArrayList<>();
        for (StructField field : type.fields()) {
            fields.add(to(cells.field(field.getName()).padTo(cells.size), field.getDataType()));
        }
        for (Cells field : cells.fields().values()) {
            if (field.declared == null) {
                throw field.error(field.size - 1, "the table has no such field");
            }
        }
        return new StructVector(type, cells.size, fields, validity(cells, Cells.OBJECT));
    }

    private Vector longs() {
        long[] values = cells.numbers.length < cells.size ? Arrays.copyOf(cells.numbers, cells.size) : cells.numbers;
        long[] validity = Bits.allSet(cells.size);
        // Values of this sort are already in the vector's form.
        int ready = switch (kind) {
            case BOOLEAN -> Seen.BOOLEAN;
            case LONG -> Seen.WHOLE | Seen.LARGE_WHOLE;
            case DOUBLE -> Seen.FRACTION | Seen.NOT_FINITE;
            case DATE -> Seen.DATE;
            case TIMESTAMP -> Seen.TIMESTAMP | Seen.FINE_TIMESTAMP;
            default -> 0;
        };
        for (int i = 0; i < cells.size; i++) {
            if (cells.tags[i] == Cells.NUMBER) {
                continue;
            }
            int flag = reader.read(cells.data, cells.offsets[i], cells.offsets[i + 1]);
            if ((flag & ready) != 0) {
                values[i] = reader.value();
            } else if (flag == Seen.NULL_WORD) {
                Bits.clear(validity, i);
            } else {
                values[i] = convert(i, flag);
            }
        }
        return new LongVector(type, cells.size, values, validity);
    }

    private long convert(int index, int flag) {
        try {
            return switch (kind) {
                case BOOLEAN -> truth(index, flag);
                case BYTE -> whole(index, flag, Byte.MAX_VALUE);
                case SHORT -> whole(index, flag, Short.MAX_VALUE);
                case INT -> whole(index, flag, Integer.MAX_VALUE);
                case LONG -> whole(index, flag, Long.MAX_VALUE);
                case FLOAT, DOUBLE -> floating(index, flag);
                case DECIMAL -> number(index, flag).unscaled((DecimalType) type);
                default -> time(index, flag);
            };
        } catch (ArithmeticException e) {
            throw doesNotFit(index);
        }
    }

    private long truth(int index, int flag) {
        return switch (Shape.key(cells.text(index))) {
            case "1", "t", "y", "yes" -> 1;
            case "0", "f", "n", "no" -> 0;
            default -> throw notOfType(index, flag);
        };
    }

    private long whole(int index, int flag, long max) {
        long value = flag == Seen.WHOLE
                ? reader.value()
                : number(index, flag).decimal().longValueExact();
        if (value > max || value < -max - 1) {
            throw doesNotFit(index);
        }
        return value;
    }

    private long floating(int index, int flag) {
        if (flag == Seen.NOT_FINITE) {
            return reader.value();
        }
        NumberReader number = number(index, flag);
        double value = kind == Kind.FLOAT ? number.toFloat() : number.toDouble();
        if (Double.isInfinite(value) || (value == 0 && !number.isZero())) {
            throw doesNotFit(index);
        }
        return Double.doubleToRawLongBits(value);
    }

    private long time(int index, int flag) {
        long value = reader.value();
        if (flag == Seen.DATE) {
            return Math.multiplyExact(value, Days.MICROS_PER_DAY);
        }
        if (flag != Seen.TIMESTAMP && flag != Seen.FINE_TIMESTAMP) {
            throw notOfType(index, flag);
        }
        if (reader.hasOffset() || (kind == Kind.DATE && value % Days.MICROS_PER_DAY != 0)) {
            throw doesNotFit(index);
        }
        return kind == Kind.DATE ? value / Days.MICROS_PER_DAY : value;
    }

    private Vector bytes() {
        BytesBuilder builder = new BytesBuilder(type, cells.size);
        for (int i = 0; i < cells.size; i++) {
            byte[] value = cells.tags[i] == Cells.NULL ? null : kind == Kind.BINARY ? binary(i) : wideDecimal(i);
            if (value == null) {
                builder.appendNull();
            } else {
                builder.append(value, 0, value.length);
            }
        }
        return builder.build();
    }

    private byte[] binary(int index) {
        try {
            return Base64.getDecoder()
                    .decode(Arrays.copyOfRange(cells.data, cells.offsets[index], cells.offsets[index + 1]));
        } catch (IllegalArgumentException e) {
            throw cells.error(index, Cells.quoted(cells.text(index)) + " is not a BINARY value in Base64");
        }
    }

    private byte @Nullable [] wideDecimal(int index) {
        int flag = reader.read(cells.data, cells.offsets[index], cells.offsets[index + 1]);
        try {
            return flag == Seen.NULL_WORD
                    ? null
                    : Values.toBytes(type, number(index, flag).decimal());
        } catch (ArithmeticException e) {
            throw doesNotFit(index);
        }
    }

    private NumberReader number(int index, int flag) {
        if ((flag & Seen.NUMBER) == 0) {
            throw notOfType(index, flag);
        }
        return reader.number();
    }

    private BadRowException notOfType(int index, int flag) {
        String text = cells.text(index);
        boolean time = kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMP_NTZ;
        boolean unclear = flag == (time ? Seen.UNCLEAR_DATE : Seen.UNCLEAR_NUMBER);
        String advice = time && (flag & Seen.NUMBER) != 0
                ? ". A number does not say from when it counts, so format the column as dates before saving the file"
                : "";
        return cells.error(
                index,
                unclear
                        ? Seen.doubt(flag, text)
                        : Cells.quoted(text) + " is not " + TypeNames.withArticle(type) + advice);
    }

    private BadRowException doesNotFit(int index) {
        return cells.error(index, Cells.quoted(cells.text(index)) + " does not fit " + TypeNames.withArticle(type));
    }
}
