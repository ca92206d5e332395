package dev.silt.columnar.eval;

import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.BooleanType;
import java.util.List;

/** A BOOLEAN node that works on bits. */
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
