package dev.silt.table.messages;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.table.ingest.Appender;
import dev.silt.table.ingest.Appenders;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Messages as rows that fit a table, and those of them that do not. */
public final class Decoded {
    private final List<Batch> rows = new ArrayList<>();
    private final List<Rejected> rejected = new ArrayList<>();

    private final MessageFormat format;
    private final Appender appender;
    private final boolean stopsAtFirstBad;

    /** A bad message, and a sentence without its full stop that says why. */
    public record Rejected(Message message, @Nullable String column, String problem) {
        String reason() {
            return column == null ? problem : "column \"" + column + "\": " + problem;
        }
    }

    /** Parses the messages, and checks them as the appender would. */
    public Decoded(List<Message> messages, MessageFormat format, Appender appender, boolean stopsAtFirstBad) {
        this.format = format;
        this.appender = appender;
        this.stopsAtFirstBad = stopsAtFirstBad;
        if (!messages.isEmpty()) {
            decode(messages);
        }
    }

    /** The rows of the good messages, in their order. */
    public List<Batch> rows() {
        return rows;
    }

    /** The bad messages, in their order. */
    public List<Rejected> rejected() {
        return rejected;
    }

    // Halving finds a bad message at about three times the cost of parsing them all once.
    private void decode(List<Message> messages) {
        if (stopsAtFirstBad && !rejected.isEmpty()) {
            return;
        }
        try {
            rows.addAll(fit(messages));
        } catch (BadInputException | InvalidCallException e) {
            int half = messages.size() / 2;
            if (half > 0) {
                decode(messages.subList(0, half));
                decode(messages.subList(half, messages.size()));
            } else if (e instanceof BadRowException bad) {
                rejected.add(new Rejected(messages.get(0), bad.column(), bad.problem()));
            } else {
                rejected.add(new Rejected(messages.get(0), null, e.getMessage().replaceFirst("\\.$", "")));
            }
        }
    }

    private List<Batch> fit(List<Message> messages) {
        List<byte[]> values = new ArrayList<>(messages.size());
        for (Message message : messages) {
            byte[] value = message.value();
            if (value == null) {
                throw new BadRowException("message", null, "the message has no value");
            }
            values.add(value);
        }
        return Appenders.check(appender, (table, resources) -> {
            Batch parsed = format.parse(values, Objects.requireNonNull(table));
            return BatchSource.of(parsed.schema(), List.of(parsed));
        });
    }
}
