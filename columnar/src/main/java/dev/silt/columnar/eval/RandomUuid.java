package dev.silt.columnar.eval;

import dev.silt.columnar.vector.BytesBuilder;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.StringType;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.WeakHashMap;

/** {@code uuid()}: a new random UUID for each row, as text. */
final class RandomUuid extends Node {
    /** BETWEEN, IN and nullif evaluate an operand more than once, and must see one value for a row. */
    private final Map<Frame, Vector> drawn = Collections.synchronizedMap(new WeakHashMap<>());

    private RandomUuid() {
        super(StringType.STRING, List.of());
    }

    static Node bind(Arguments call) {
        call.count(0);
        return new RandomUuid();
    }

    @Override
    boolean isRandom() {
        return true;
    }

    @Override
    Vector evaluate(Frame frame, long[] active) {
        Vector uuids = drawn.get(frame);
        if (uuids == null) {
            BytesBuilder builder = new BytesBuilder(type, frame.size());
            for (int row = 0; row < frame.size(); row++) {
                builder.append(UUID.randomUUID().toString());
            }
            uuids = builder.build();
            drawn.put(frame, uuids);
        }
        return uuids;
    }
}
