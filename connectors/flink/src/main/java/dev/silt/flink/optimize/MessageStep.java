package dev.silt.flink.optimize;

import dev.silt.flink.runtime.Step;
import java.io.IOException;
import org.apache.flink.api.java.tuple.Tuple2;

/** A step of the batch job. A message that it does not handle is forwarded to the same address in the next step. */
interface MessageStep extends Step<Tuple2<Integer, byte[]>> {
    Outbox out();

    /** Returns false for a message that a later step handles. */
    boolean handle(Message message);

    @Override
    default void accept(Tuple2<Integer, byte[]> addressed) throws IOException {
        if (!handle(Message.fromBytes(addressed.f1))) {
            out().send(addressed.f0, addressed.f1);
        }
    }

    default void send(int address, Message message) {
        out().send(address, message.toBytes());
    }
}
