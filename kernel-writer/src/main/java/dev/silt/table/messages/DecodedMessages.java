package dev.silt.table.messages;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.vector.Batch;
import dev.silt.table.schema.SchemaEvolution;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result of decoding a list of messages: the rows of the good ones, and the bad ones with their reasons. */
final class DecodedMessages {
    private final List<Batch> rows = new ArrayList<>();
    private final List<Rejected> rejected = new ArrayList<>();
    private final Decoder decoder;
    private final boolean stopsAtFirstBad;

    /** Decodes and checks messages, and throws if any of them is bad. */
    @FunctionalInterface
    interface Decoder {
        /** {@code found} has the columns of the good messages before these, so that a new one keeps its first type. */
        List<Batch> decode(List<Message> messages, StructType found);
    }

    /** A bad message, and a sentence without its full stop that says why. */
    record Rejected(Message message, @Nullable String column, String problem) {
        static Rejected of(Message message, RuntimeException failure) {
            return failure instanceof BadRowException bad
                    ? new Rejected(message, bad.column(), bad.problem())
                    : new Rejected(
                            message, null, String.valueOf(failure.getMessage()).replaceFirst("\\.$", ""));
        }

        String reason() {
            return column == null ? problem : "column \"" + column + "\": " + problem;
        }

        BadRowException error(Feed feed) {
            return new BadRowException(feed.placePrefix() + message.offset(), column, problem);
        }
    }

    DecodedMessages(List<Message> messages, Decoder decoder, boolean stopsAtFirstBad) {
        this.decoder = decoder;
        this.stopsAtFirstBad = stopsAtFirstBad;
        Search first = new Search(false);
        first.decode(messages);
        if (first.hasSplit) {
            // Decode the good messages again as one list, so that a new column gets a type that suits them all and a
            // change event can take values from an earlier one. Where their schemas contradict each other, the first
            // wins.
            rows.clear();
            new Search(true).decode(first.good);
            rejected.sort(Comparator.comparingLong(bad -> bad.message().offset()));
        }
    }

    /** The rows of the good messages, in their order. */
    List<Batch> rows() {
        return rows;
    }

    /** The bad messages, in their order. */
    List<Rejected> rejected() {
        return rejected;
    }

    /**
     * Finds the bad messages by bisection. One bad message costs about three times as much as parsing the list once.
     */
    private final class Search {
        final List<Message> good = new ArrayList<>();
        final boolean keepsFirstTypes;
        StructType found = new StructType();
        boolean hasSplit;
        boolean hasStopped;

        Search(boolean keepsFirstTypes) {
            this.keepsFirstTypes = keepsFirstTypes;
        }

        void decode(List<Message> messages) {
            if (messages.isEmpty() || hasStopped) {
                return;
            }
            try {
                List<Batch> batches = decoder.decode(messages, found);
                for (Batch batch : keepsFirstTypes ? batches : List.<Batch>of()) {
                    found = SchemaEvolution.merge(found, batch.schema());
                }
                rows.addAll(batches);
                good.addAll(messages);
            } catch (BadInputException | InvalidCallException e) {
                int half = messages.size() / 2;
                if (half == 0) {
                    rejected.add(Rejected.of(messages.get(0), e));
                    hasStopped = stopsAtFirstBad;
                } else {
                    hasSplit = true;
                    decode(messages.subList(0, half));
                    decode(messages.subList(half, messages.size()));
                }
            }
        }
    }
}
