package dev.silt.columnar.eval;

import dev.silt.columnar.vector.Vector;
import java.util.List;
import java.util.Set;

/**
 * A large constant that is recomputed for each batch instead of being folded. A statement binds its expressions many
 * times, and each folded copy would stay on the heap.
 */
final class LargeConstant extends Node {
    static final int LEAST_BYTES = 1 << 20;

    private final Node value;

    /** {@code value} reads no column, and is known to raise no error. */
    LargeConstant(Node value) {
        super(value.type, List.of(), Set.of());
        this.value = value;
    }

    @Override
    Vector evaluate(Frame frame, long[] active) {
        return Constant.of(value.evaluateRow(Frame.constant())).repeat(frame.size());
    }
}
