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
    /**
     * The UUIDs made for each frame. BETWEEN, IN and nullif evaluate an operand more than once, and must see the same
     * value for a row each time.
     */
    private final Map<Frame, Vector> uuidsByFrame = Collections.synchronizedMap(new WeakHashMap<>());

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
        Vector uuids = uuidsByFrame.get(frame);
        if (uuids == null) {
            BytesBuilder builder = new BytesBuilder(type, frame.size());
            for (int row = 0; row < frame.size(); row++) {
                builder.append(UUID.randomUUID().toString());
            }
            uuids = builder.build();
            uuidsByFrame.put(frame, uuids);
        }
        return uuids;
    }
}
