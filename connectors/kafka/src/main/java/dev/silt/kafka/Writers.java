package dev.silt.kafka;

import dev.silt.table.ingest.AppenderCounters;
import dev.silt.table.ingest.Appenders;
import dev.silt.table.messages.MessageWriter;
import dev.silt.table.messages.MessageWriter.Totals;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The writers of one run: one for all topics, or one for each. Any thread may ask for their counters. */
final class Writers implements AutoCloseable {
    private final Map<String, MessageWriter> open = new ConcurrentHashMap<>();
    private final Function<String, MessageWriter> opener;
    private final boolean perTopic;

    Writers(Function<String, MessageWriter> opener, boolean perTopic) {
        this.opener = opener;
        this.perTopic = perTopic;
    }

    /** Opens the writer when it is first asked for. */
    MessageWriter of(String topic) {
        return open.computeIfAbsent(perTopic ? topic : "", opener);
    }

    void flush() {
        open.values().forEach(MessageWriter::flush);
    }

    AppenderCounters counters() {
        return Appenders.sum(open.values().stream().map(MessageWriter::counters).toList());
    }

    IngestResult result() {
        AppenderCounters counters = counters();
        long letters = open.values().stream()
                .mapToLong(writer -> writer.totals().deadLetters())
                .sum();
        return new IngestResult(new Totals(counters.rows(), letters, counters.commits(), counters.version()));
    }

    @Override
    public void close() {
        MessageWriter.closeAll(open.values());
    }
}
