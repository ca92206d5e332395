package dev.silt.columnar.expression;

import dev.silt.columnar.Internal;
import io.delta.kernel.types.DataType;
import java.io.Serializable;
import java.util.List;

/** SQL's CAST, or with {@code orNull} its TRY_CAST. */
@Internal
public record Conversion(Expression value, DataType type, boolean orNull) implements Expression {
    public Conversion {
        Call.depthAround(List.of(value));
    }

    @Override
    public List<Expression> arguments() {
        return List.of(value);
    }

    @Override
    public String toString() {
        return SqlText.of(this, false);
    }

    // Kernel's types are not serialisable.
    Object writeReplace() {
        return new Serial(value, SerialType.of("", type, true), orNull);
    }

    private record Serial(Expression value, SerialType type, boolean orNull) implements Serializable {
        Object readResolve() {
            return new Conversion(value, type.toType(), orNull);
        }
    }
}
