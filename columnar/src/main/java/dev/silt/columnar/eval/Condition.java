package dev.silt.columnar.eval;

import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.BooleanType;
import java.util.List;

/** A BOOLEAN node that computes its result as bitmaps of the true and false rows, rather than as a vector. */
abstract class Condition extends Node {
    Condition(List<Node> arguments) {
        super(BooleanType.BOOLEAN, arguments);
    }

    @Override
    abstract Truth test(Frame frame, long[] active);

    @Override
    final Vector evaluate(Frame frame, long[] active) {
        return test(frame, active).toVector(frame.size());
    }
}
