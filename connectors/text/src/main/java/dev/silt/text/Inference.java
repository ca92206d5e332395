package dev.silt.text;

import dev.silt.columnar.vector.Bits;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the shape of a chunk's cells, and in the same pass makes vectors of the types that fit this chunk. */
final class Inference {
    /** The vector is null where the chunk must be parsed again to give one. */
    record Column(Shape shape, @Nullable Vector vector) {}

    private Inference() {}

    static Column ofRows(Cells rows) {
        Shape shape = new Shape("");
        return new Column(shape, struct(rows, shape));
    }

    private static @Nullable Vector vector(Cells cells, Shape shape) {
        DataType declared = cells.declared;
        if (declared == null) {
            return infer(cells, shape);
        }
        if (!cells.nested) {
            return Conversion.to(cells, declared);
        }
        return declared instanceof StructType ? struct(cells, shape) : list(cells, shape);
    }

    private static @Nullable Vector struct(Cells cells, Shape shape) {
        if (cells.declared instanceof StructType declared && !cells.isRoot()) {
            declared.fieldNames().forEach(cells::field);
        }
        List<StructField> fields = new ArrayList<>();
        List<Vector> vectors = new ArrayList<>();
        for (Cells field : cells.fields().values()) {
            Vector vector = vector(field.padTo(cells.size), shape.field(field.name));
            if (vector != null) {
                fields.add(new StructField(field.name, vector.type(), true));
                vectors.add(vector);
            }
        }
        return vectors.size() < cells.fields().size()
                ? null
                : new StructVector(
                        new StructType(fields), cells.size, vectors, Conversion.validity(cells, Cells.OBJECT));
    }

    private static @Nullable Vector list(Cells cells, Shape shape) {
        Vector elements = vector(cells.elements(), shape.elements());
        if (elements == null) {
            return null;
        }
        DataType type = cells.declared instanceof MapType && elements instanceof StructVector entries
                ? new MapType(entries.field(0).type(), entries.field(1).type(), true)
                : new ArrayType(elements.type(), true);
        return Conversion.list(
                cells, type, Objects.requireNonNull(Widening.to(elements, ListVector.elementType(type))));
    }

    private static @Nullable Vector infer(Cells cells, Shape shape) {
        ValueReader reader = new ValueReader(cells.spelling());
        long[] values = new long[cells.size];
        long[] validity = Bits.allSet(cells.size);
        // The rows that a DOUBLE or TIMESTAMP column would have to widen.
        long[] narrow = Bits.allocate(cells.size);
        int seen = cells.overflowed ? Seen.TEXT : 0;
        for (int i = 0; i < cells.size && (seen & Seen.TEXT) == 0; i++) {
            int flag = switch (cells.tags[i]) {
                case Cells.NULL -> 0;
                case Cells.BARE -> reader.read(cells.data, cells.offsets[i], cells.offsets[i + 1]);
                case Cells.STRING -> reader.readString(cells.data, cells.offsets[i], cells.offsets[i + 1]);
                case Cells.OBJECT -> Seen.OBJECT;
                default -> Seen.ARRAY;
            };
            if (flag == Seen.TEXT && i == cells.size - 1 && isTotal(cells, i, seen)) {
                shape.add(
                        0,
                        cells.error(
                                i,
                                Cells.quoted(cells.text(i))
                                        + " marks a row of totals, which would count every row twice. Remove it, or give the column's type with --schema"));
                flag = Seen.NULL_WORD;
            }
            if (flag <= Seen.NULL_WORD) {
                Bits.clear(validity, i);
            } else {
                values[i] = reader.value();
                if (flag == Seen.WHOLE || flag == Seen.DATE) {
                    Bits.set(narrow, i);
                } else if ((flag & ~seen & Seen.UNCLEAR) != 0) {
                    shape.add(0, cells.error(i, Seen.doubt(flag, cells.text(i))));
                }
            }
            seen |= flag;
        }
        shape.add(seen, null);
        if ((seen & ~Seen.NULL_WORD) == Seen.OBJECT || (seen & ~Seen.NULL_WORD) == Seen.ARRAY) {
            return (seen & Seen.OBJECT) != 0 ? struct(cells, shape) : list(cells, shape);
        }
        DataType type = Shape.scalarType(seen);
        if (type instanceof StringType) {
            return hasNested(cells) ? null : Conversion.to(cells, type);
        }
        if (Integer.bitCount(seen & ~Seen.NULL_WORD) > 1 && !(type instanceof LongType)) {
            for (int i = 0; i < cells.size; i++) {
                values[i] = Bits.get(narrow, i) ? Widening.value(values[i], type instanceof DoubleType) : values[i];
            }
        }
        return new LongVector(type, cells.size, values, validity);
    }

    /** Whether this is a spreadsheet's label under a column of numbers or dates. */
    private static boolean isTotal(Cells cells, int index, int seen) {
        return cells.tags[index] == Cells.BARE
                && !(Shape.scalarType(seen) instanceof StringType)
                && namesTotals(cells.text(index));
    }

    static boolean namesTotals(String label) {
        return Shape.key(label).matches("(grand )?(totals?|sum):?");
    }

    private static boolean hasNested(Cells cells) {
        for (int i = 0; i < cells.size; i++) {
            if (cells.tags[i] >= Cells.OBJECT) {
                return true;
            }
        }
        return false;
    }
}
