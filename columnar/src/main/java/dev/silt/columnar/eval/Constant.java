package dev.silt.columnar.eval;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Parts;
import dev.silt.columnar.expression.Literal;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StringType;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The same value in every row. */
final class Constant extends Node {
    /** A NULL literal without a cast, which takes whatever type its context needs. */
    static final Constant UNTYPED_NULL = nullOf(StringType.STRING);

    /** The value, as a vector of one row. */
    final Vector vector;

    /**
     * Whether it was written as a literal, rather than folded. See {@link Coercion#besideDecimal} for why that matters.
     */
    final boolean literal;

    private Constant(Vector vector, boolean literal) {
        super(vector.type(), List.of(), Set.of());
        this.vector = vector;
        this.literal = literal;
    }

    static Constant of(Vector row) {
        return new Constant(row, false);
    }

    static Constant nullOf(DataType type) {
        return of(Vector.repeat(type, null, 1));
    }

    static Constant literal(@Nullable Object value) {
        return value == null ? UNTYPED_NULL : new Constant(Vector.of(Literal.typeOf(value), List.of(value)), true);
    }

    static boolean isNull(Node node) {
        return node instanceof Constant constant && constant.vector.isNull(0);
    }

    @Nullable
    Object value() {
        return vector.get(0);
    }

    Vector repeat(int size) {
        if (size == 1) {
            return vector;
        }
        if (!kind.isNested()) {
            return vector.repeated(size);
        }
        Parts.requireRoom(size * vector.bytes(0, 1), size);
        return Gather.rows(vector, new int[size], 0, size);
    }

    @Override
    Vector evaluate(Frame frame, long[] active) {
        return repeat(frame.size());
    }
}
