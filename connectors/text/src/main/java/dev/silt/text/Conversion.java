package dev.silt.text;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.compute.Constants;
import dev.silt.columnar.compute.Days;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.BytesBuilder;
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
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Converts cells to a vector of a given type.
 *
 * <p>If the table declares the column, a value that the type cannot hold is an error. If the type was inferred, such a
 * value sets {@link Cells#hasNewTypeInfo} instead: the column's {@link InferredColumn} then gets another type, and the caller
 * discards the vector.
 */
final class Conversion {
    private final Cells cells;
    private final DataType type;
    private final Kind kind;
    private final ColumnReader reader;

    private Conversion(Cells cells, DataType type) {
        this.cells = cells;
        this.type = type;
        this.kind = Kind.of(type);
        this.reader = new ColumnReader(cells);
    }

    /** One conversion for each vector layout. As cases of one recursive method, they would be costly to JIT-compile. */
    private enum Form {
        TEXT {
            @Override
            Vector convert(Cells cells, DataType type) {
                return TextColumn.of(cells, type);
            }
        },
        LONGS {
            @Override
            Vector convert(Cells cells, DataType type) {
                return new Conversion(cells, type).longs();
            }
        },
        BYTES {
            @Override
            Vector convert(Cells cells, DataType type) {
                return new Conversion(cells, type).bytes();
            }
        },
        VARIANT {
            @Override
            Vector convert(Cells cells, DataType type) {
                return VariantCells.toVector(cells);
            }
        },
        STRUCT {
            @Override
            Vector convert(Cells cells, DataType type) {
                Inference.surveyOwn(cells);
                return struct(cells, (StructType) type);
            }
        },
        LIST {
            @Override
            Vector convert(Cells cells, DataType type) {
                Inference.surveyOwn(cells);
                Vector elements = to(cells.elements(), ListVector.elementType(type));
                return new ListVector(
                        type, cells.size, cells.elementOffsets(), elements, cells.withTags(1 << Cell.ARRAY));
            }
        };

        abstract Vector convert(Cells cells, DataType type);
    }

    static Vector to(Cells cells, DataType type) {
        Form form = switch (Kind.of(type)) {
            case STRING -> Form.TEXT;
            case VARIANT -> Form.VARIANT;
            case STRUCT -> Form.STRUCT;
            case ARRAY, MAP -> Form.LIST;
            case BINARY, WIDE_DECIMAL -> Form.BYTES;
            default -> Form.LONGS;
        };
        return form.convert(cells, type);
    }

    private static Vector struct(Cells cells, StructType type) {
        List<Vector> fields = new ArrayList<>(type.length());
        for (StructField field : type.fields()) {
            Cells found = cells.filledField(field.getName());
            fields.add(
                    found == null
                            ? Vector.repeat(field.getDataType(), null, cells.size)
                            : Constants.detect(to(found.padTo(cells.size), field.getDataType())));
        }
        return new StructVector(type, cells.size, fields, cells.isRoot() ? null : cells.withTags(1 << Cell.OBJECT));
    }

    private Vector longs() {
        long[] values = new long[cells.size];
        long[] validity = cells.withTags(Cells.TEXT_TAGS);
        cells.root().hasNewTypeInfo |= cells.hasAny(1 << Cell.OBJECT | 1 << Cell.ARRAY);
        long[] left = reader.readUsual(kind, validity, values);
        int first = ByteMasks.next(left, 0, cells.size);
        if (first >= 0) {
            readUnusual(first, left, values, validity);
        }
        return new LongVector(type, cells.size, values, validity);
    }

    private void readUnusual(int first, long[] wanted, long[] values, long[] validity) {
        // Values with these flags are already in the vector's representation, and need no conversion.
        int ready = switch (kind) {
            case BOOLEAN -> ValueKinds.BOOLEAN;
            case LONG -> ValueKinds.WHOLE | ValueKinds.LARGE_WHOLE;
            case DOUBLE -> ValueKinds.FRACTION | ValueKinds.NOT_FINITE;
            case DATE -> ValueKinds.DATE;
            case TIMESTAMP -> ValueKinds.TIMESTAMP | (cells.declared == null ? 0 : ValueKinds.FINE_TIMESTAMP);
            default -> 0;
        };
        int widened = kind == Kind.DOUBLE ? ValueKinds.WHOLE : kind == Kind.TIMESTAMP ? ValueKinds.DATE : 0;
        for (int index = first; index >= 0; index = ByteMasks.next(wanted, index + 1, cells.size)) {
            int flag = reader.read(index);
            if (cells.declared == null) {
                if ((flag & (ready | widened | ValueKinds.NULL_WORD)) == 0) {
                    cells.root().hasNewTypeInfo = true;
                    continue;
                }
                cells.see(flag);
            }
            if (flag == ValueKinds.NULL_WORD) {
                Bits.clear(validity, index);
                values[index] = 0;
            } else {
                values[index] = (flag & ready) != 0 ? reader.values().value() : convert(index, flag);
            }
        }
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
        return switch (InferredColumn.key(cells.text(index))) {
            case "1", "t", "y", "yes" -> 1;
            case "0", "f", "n", "no" -> 0;
            default -> throw notOfType(index, flag);
        };
    }

    private long whole(int index, int flag, long max) {
        long value = flag == ValueKinds.WHOLE
                ? reader.values().value()
                : number(index, flag).decimal().longValueExact();
        if (value > max || value < -max - 1) {
            throw doesNotFit(index);
        }
        return value;
    }

    private long floating(int index, int flag) {
        if (flag == ValueKinds.NOT_FINITE) {
            return reader.values().value();
        }
        NumberReader number = number(index, flag);
        double value = kind == Kind.FLOAT ? number.toFloat() : number.toDouble();
        if (Double.isInfinite(value) || (value == 0 && !number.isZero())) {
            throw doesNotFit(index);
        }
        return Double.doubleToRawLongBits(value);
    }

    private long time(int index, int flag) {
        long value = reader.values().value();
        if (flag == ValueKinds.DATE) {
            return Math.multiplyExact(value, Days.MICROS_PER_DAY);
        }
        if (flag != ValueKinds.TIMESTAMP && flag != ValueKinds.FINE_TIMESTAMP) {
            throw notOfType(index, flag);
        }
        if (reader.values().hasOffset() || (kind == Kind.DATE && value % Days.MICROS_PER_DAY != 0)) {
            throw doesNotFit(index);
        }
        return kind == Kind.DATE ? value / Days.MICROS_PER_DAY : value;
    }

    private Vector bytes() {
        BytesBuilder builder = new BytesBuilder(type, cells.size);
        for (int i = 0; i < cells.size; i++) {
            byte[] value = cells.tag(i) == Cell.NULL ? null : kind == Kind.BINARY ? binary(i) : wideDecimal(i);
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
            return Base64.getDecoder().decode(cells.text(index));
        } catch (IllegalArgumentException e) {
            throw cells.error(index, Cells.quoted(cells.text(index)) + " is not a BINARY value in Base64");
        }
    }

    private byte @Nullable [] wideDecimal(int index) {
        int flag = reader.read(index);
        try {
            return flag == ValueKinds.NULL_WORD
                    ? null
                    : Values.toBytes(type, number(index, flag).decimal());
        } catch (ArithmeticException e) {
            throw doesNotFit(index);
        }
    }

    private NumberReader number(int index, int flag) {
        if ((flag & ValueKinds.NUMBER) == 0) {
            throw notOfType(index, flag);
        }
        return reader.values().number();
    }

    private BadRowException notOfType(int index, int flag) {
        String text = cells.text(index);
        boolean time = kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMP_NTZ;
        boolean unclear = flag == (time ? ValueKinds.UNCLEAR_DATE : ValueKinds.UNCLEAR_NUMBER);
        String advice = time && (flag & ValueKinds.NUMBER) != 0
                ? ". A number does not say from when it counts, so format the column as dates before saving the file"
                : "";
        return cells.error(
                index,
                unclear
                        ? ValueKinds.ambiguityMessage(flag, text)
                        : Cells.quoted(text) + " is not " + TypeNames.withArticle(type) + advice);
    }

    private BadRowException doesNotFit(int index) {
        return cells.error(index, Cells.quoted(cells.text(index)) + " does not fit " + TypeNames.withArticle(type));
    }
}
