package dev.silt.flink.optimize;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sends every part of a divided bin the samples of all its parts, so that all tasks compute the same Z-order curve. */
record JoinStep(Outbox out, Map<Integer, List<Message.Part>> bins) implements MessageStep {
    JoinStep(Outbox out) {
        this(out, new HashMap<>());
    }

    @Override
    public boolean handle(Message message) {
        if (!(message instanceof Message.Part part)) {
            return false;
        }
        bins.computeIfAbsent(part.bin(), unused -> new ArrayList<>()).add(part);
        return true;
    }

    @Override
    public void flush() {
        for (List<Message.Part> parts : bins.values()) {
            List<byte[]> samples =
                    parts.stream().flatMap(part -> part.samples().stream()).toList();
            parts.forEach(part -> send(part.reader(), part.with(samples)));
        }
    }
}
