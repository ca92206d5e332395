package dev.silt.table.messages;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.table.CreateBuilder;
import dev.silt.table.ingest.MetadataColumn;
import dev.silt.table.ingest.NewFields;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a {@link MessageWriter} treats messages, whatever their format. */
public final class MessageOptions {
    final Map<MetadataColumn, String> columns = new EnumMap<>(MetadataColumn.class);

    @Nullable
    String deadLetters;

    @Nullable
    BiConsumer<Message, BadRowException> onBad;

    @Nullable
    NewFields newFields;

    boolean skipsTombstones;
    Consumer<CreateBuilder> creation = create -> {};

    /** Puts bad messages into the table at this location, which is created if it is missing. */
    public MessageOptions deadLetters(@Nullable String location) {
        deadLetters = location;
        return this;
    }

    /** Hands bad messages to a callback, in place of a dead-letter table. Their offsets are stored once it returns. */
    public MessageOptions onBad(BiConsumer<Message, BadRowException> callback) {
        onBad = callback;
        return this;
    }

    /** What becomes of fields that the table lacks. Null leaves it to the appender's options and the format. */
    public MessageOptions newFields(@Nullable NewFields treatment) {
        newFields = treatment;
        return this;
    }

    /** Stores a part of each message in a column, which is added if the table lacks it. */
    public MessageOptions column(MetadataColumn part, String name) {
        if (name.isBlank()) {
            throw new InvalidCallException("The column for a record's " + part + " needs a name.");
        }
        if (columns.containsKey(part) || columns.values().stream().anyMatch(name::equalsIgnoreCase)) {
            throw new InvalidCallException("Each part of a record can have one metadata column of its own, so " + part
                    + " cannot go into \"" + name + "\" beside " + columns + ".");
        }
        columns.put(part, name);
        return this;
    }

    /** Skips tombstones in an upsert too, where they would delete their keys. */
    public MessageOptions skipTombstones() {
        skipsTombstones = true;
        return this;
    }

    /** Sets the partitions, order and properties of the table, should it be missing. */
    public MessageOptions create(Consumer<CreateBuilder> definition) {
        creation = creation.andThen(definition);
        return this;
    }
}
