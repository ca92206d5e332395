package dev.silt.table.messages;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.expression.ExpressionTrees;
import dev.silt.columnar.rows.InputSchemas;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.table.AppenderBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.ingest.Appender;
import dev.silt.table.ingest.AppenderCounters;
import dev.silt.table.ingest.Appenders;
import dev.silt.table.ingest.NewFields;
import dev.silt.table.ingest.OffsetRange;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.schema.SchemaEvolution;
import dev.silt.table.write.WriteSpec;
import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The appender for a table's messages. It opens as soon as the table exists and the format has named its keys, either
 * of which may wait for the first messages.
 */
final class MessageAppender implements Destination, AutoCloseable {
    private static final Feed NO_FEED = new Feed("", "", null, null);

    private final AppenderBuilder options;
    private final MessageTable table;
    private final MessageFormat format;
    private final MessageOptions settings;
    private final boolean stopsAtFirstBad;
    private final NewFields newFields;
    private final MetadataColumns metadata;
    private final Set<String> markers = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final MessageBatches batches;
    private boolean configured;
    private volatile @Nullable Appender appender;

    MessageAppender(
            AppenderBuilder given,
            MessageTable table,
            MessageFormat format,
            MessageOptions settings,
            boolean stopsAtFirstBad) {
        this.options = Internals.copy(given);
        this.table = table;
        this.format = format;
        this.settings = settings;
        this.stopsAtFirstBad = stopsAtFirstBad;
        boolean merges = Internals.spec(options).mergeSchema();
        newFields = Objects.requireNonNullElse(settings.newFields, merges ? NewFields.ADD : format.newFields());
        if (newFields == NewFields.ADD) {
            options.mergeSchema();
        } else if (merges) {
            throw new InvalidCallException(
                    "mergeSchema() adds new fields, so it cannot go with newFields(" + newFields + ").");
        }
        metadata = new MetadataColumns(settings.columns);
        batches = new MessageBatches(format, metadata, new UnknownFields(newFields, markers), this);
        tryOpen(NO_FEED, List.of());
    }

    @Override
    public DeltaTable table() {
        return options.table();
    }

    @Override
    public List<String> keys() {
        return Internals.spec(options).keys().stream().map(ColumnPath::toString).toList();
    }

    @Override
    public List<String> keyFields() {
        return keys().stream()
                .filter(key -> settings.columns.values().stream().noneMatch(key::equalsIgnoreCase))
                .toList();
    }

    @Override
    public boolean takes(String dottedName) {
        return !dottedName.equalsIgnoreCase(MessageFormat.DELETED)
                && (newFields != NewFields.IGNORE || appender == null || markers.contains(dottedName));
    }

    @Override
    public void flush() {
        Appender open = appender;
        if (open != null) {
            open.flush();
        }
    }

    @Override
    public void close() {
        Appender open = appender;
        if (open != null) {
            open.close();
        }
    }

    boolean isOpen() {
        return appender != null;
    }

    boolean takesTombstones() {
        return !settings.skipsTombstones && format.usesTombstones() && !keys().isEmpty();
    }

    AppenderCounters counters() {
        Appender open = appender;
        return open == null ? Appenders.sum(List.of()) : open.counters();
    }

    /** Refuses an upsert in which a message that comes late would replace a newer row. */
    void requireOrder() {
        if (configured
                && !keys().isEmpty()
                && Internals.spec(options).sequence().isEmpty()) {
            throw new InvalidCallException("A dead letter may be older than the row that now has its key, so a replay"
                    + " into an upsert needs sequenceBy(...) to tell which wins.");
        }
    }

    /** Decodes and checks messages. If the table is missing and they have rows, they create it. */
    DecodedMessages decode(Feed feed, List<Message> messages) {
        if (appender == null && !tryOpen(feed, messages)) {
            // Ignore tombstones while the table is missing: there is no row to delete, and a key alone cannot define
            // the schema.
            DecodedMessages sample = new DecodedMessages(
                    messages.stream().filter(message -> message.value() != null).toList(),
                    (part, found) -> sample(feed, part, found),
                    stopsAtFirstBad);
            if (sample.rows().isEmpty()) {
                return sample;
            }
            create(sample.rows());
            if (!tryOpen(feed, messages)) {
                throw new IllegalStateException("The format made rows of messages before it could name their keys.");
            }
        }
        TableLog log = Internals.log(table());
        TableMetadata known =
                Objects.requireNonNullElseGet(log.recent(), log::latest).metadata();
        DecodedMessages.Decoder decoder = (part, found) -> check(feed, part, found);
        DecodedMessages decoded = new DecodedMessages(messages, decoder, stopsAtFirstBad);
        // If messages were rejected, reload the table and try again, since another writer may just have added their
        // column.
        return decoded.rejected().isEmpty() || log.latest().metadata().equals(known)
                ? decoded
                : new DecodedMessages(messages, decoder, stopsAtFirstBad);
    }

    /** Takes the rows of {@link #decode}, of which there are none while the appender cannot open. */
    CompletableFuture<Long> append(List<Batch> rows, @Nullable OffsetRange range) {
        Appender open = appender;
        if (range == null && rows.isEmpty()) {
            return CompletableFuture.completedFuture(counters().version());
        }
        if (open == null) {
            return table.move(List.of(Objects.requireNonNull(range)));
        }
        return range == null ? open.append(rows) : open.append(rows, range);
    }

    private boolean tryOpen(Feed feed, List<Message> messages) {
        if (!configured && format.configure(options, feed, messages, this)) {
            configured = true;
            if (!keys().isEmpty() && (takesTombstones() || !format.usesTombstones())) {
                options.deleteWhen(MessageFormat.DELETED);
            }
            Expression deletes = Internals.spec(options).deleteWhen();
            if (deletes != null) {
                ExpressionTrees.columns(deletes)
                        .forEach(column -> markers.add(column.names().get(0)));
            }
        }
        TableState state = table.latest();
        if (state == null || !configured) {
            return false;
        }
        metadata.requireTypes(state.schema());
        MessageTable.addColumns(table(), metadata.schema(state.schema()));
        appender = options.open();
        return true;
    }

    private List<Batch> check(Feed feed, List<Message> messages, StructType found) {
        try {
            return Appenders.check(Objects.requireNonNull(appender), (schema, context) -> {
                StructType target =
                        found.length() == 0 ? schema : SchemaEvolution.merge(Objects.requireNonNull(schema), found);
                List<Batch> rows = batches.read(feed, messages, schema, target, context);
                return BatchSource.of(
                        rows.isEmpty()
                                ? Objects.requireNonNull(schema)
                                : rows.get(0).schema(),
                        rows);
            });
        } catch (BadRowException e) {
            if (messages.size() > 1 || messages.get(0).value() != null) {
                throw e;
            }
            throw new BadRowException(
                    e.place(),
                    e.column(),
                    e.problem() + ". This is a tombstone, which has only its key and the metadata columns."
                            + " Skip tombstones with skipTombstones()");
        }
    }

    private List<Batch> sample(Feed feed, List<Message> messages, StructType found) {
        try (Resources resources = Internals.log(table()).resources().get()) {
            List<Batch> rows = batches.read(feed, messages, null, found.length() == 0 ? null : found, resources);
            if (rows.stream()
                    .anyMatch(batch -> batch.schema().length() == 0 || InputSchemas.isUntyped(batch.schema()))) {
                throw new BadRowException("message", null, "it has no value that could give a new table a column");
            }
            return rows;
        }
    }

    private void create(List<Batch> sample) {
        StructType found = new StructType();
        for (Batch batch : sample) {
            found = SchemaEvolution.merge(found, batch.schema());
        }
        StructType schema = new StructType(found.fields().stream()
                .filter(field -> !field.getName().equals(MessageFormat.DELETED))
                .toList());
        // Check the keys first, so that a misspelt one does not leave a new table behind.
        Internals.spec(options).keys().forEach(key -> WriteSpec.resolve(key, schema, "be a key"));
        table.create(schema, settings.creation);
    }
}
