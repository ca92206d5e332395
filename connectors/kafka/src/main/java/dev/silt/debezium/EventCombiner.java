package dev.silt.debezium;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.expression.SqlText;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Vector;
import dev.silt.debezium.SourcePosition.Kind;
import dev.silt.table.Scan;
import dev.silt.table.ScanResult;
import dev.silt.table.Snapshot;
import dev.silt.table.ingest.UpsertRevision;
import dev.silt.table.write.RowsRefusedException;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Combines a commit's change events into one row for each key whose latest event is not enough for the merge.
 *
 * <p>That is so in three cases: the event has a placeholder whose value is in an earlier event, the row's key has
 * changed, or the event's position depends on the position in the table. The events of other keys pass through.
 */
final class EventCombiner {
    private final List<EventBatch> batches;
    private final List<String> keys;
    private final Snapshot stored;
    private final long memory;

    /** The latest version of each key's row so far. */
    private final Map<List<?>, RowVersion> current = new HashMap<>();

    private final Set<List<?>> changed = new HashSet<>();
    /** The deleted rows, by the log position of their delete. The insert of a key change has the same position. */
    private final Map<String, RowVersion> removed = new HashMap<>();

    private record KeyedEvent(EventBatch batch, int row, List<?> key, String position, String logPosition, Kind kind) {
        RowVersion version() {
            return batch.version(row, kind == Kind.DELETE).at(position);
        }

        boolean hasPlaceholder() {
            return batch.hasPlaceholder(row);
        }

        boolean isOfFirstTransaction() {
            return position.endsWith(SourcePosition.FIRST_TRANSACTION);
        }
    }

    /** {@code memory} bounds the bytes of stored rows that are held. */
    EventCombiner(List<Batch> rows, List<ColumnPath> keys, Snapshot stored, long memory) {
        this.keys = keys.stream().map(ColumnPath::last).toList();
        this.stored = stored;
        this.memory = memory;
        batches = rows.stream().map(batch -> new EventBatch(batch, this.keys)).toList();
    }

    /** Returns the rows to merge into the table. */
    List<Batch> fold() {
        if (batches.stream().allMatch(EventCombiner::isPlain)) {
            return batches.stream().map(batch -> batch.rows).toList();
        }
        List<KeyedEvent> events = events();
        Set<String> moves = positionsOfKeyChanges(events);
        Set<List<?>> moving = new HashSet<>();
        Set<List<?>> folded = new HashSet<>();
        Set<List<?>> seen = new HashSet<>();
        Set<List<?>> repeated = new HashSet<>();
        events.stream().filter(event -> !seen.add(event.key)).forEach(event -> repeated.add(event.key));
        for (KeyedEvent event : events) {
            if (moves.contains(event.logPosition)) {
                moving.add(event.key);
            }
            if (event.isOfFirstTransaction() || (event.hasPlaceholder() && repeated.contains(event.key))) {
                folded.add(event.key);
            }
        }
        read(folded, false);
        read(moving, true);
        folded.addAll(moving);
        apply(events.stream()
                .filter(event ->
                        folded.contains(event.key) && (event.kind != Kind.MOVE || moves.contains(event.logPosition)))
                .toList());
        return merged(events.stream()
                .filter(event -> !folded.contains(event.key) && event.kind != Kind.MOVE)
                .toList());
    }

    private static boolean isPlain(EventBatch batch) {
        return IntStream.range(0, batch.rows.size()).noneMatch(row -> {
            String position = batch.position(row);
            return batch.hasPlaceholder(row)
                    || position.endsWith(SourcePosition.FIRST_TRANSACTION)
                    || SourcePosition.kind(position) == Kind.MOVE;
        });
    }

    private List<KeyedEvent> events() {
        List<KeyedEvent> events = new ArrayList<>();
        for (EventBatch batch : batches) {
            for (int row = 0; row < batch.rows.size(); row++) {
                String position = batch.position(row);
                events.add(new KeyedEvent(
                        batch,
                        row,
                        batch.key(row),
                        position,
                        SourcePosition.logPosition(position),
                        SourcePosition.kind(position)));
            }
        }
        return events;
    }

    /**
     * Returns the log positions of the key changes that need the old row's values. A key change needs none if its
     * insert is in this commit and has no placeholder.
     */
    private static Set<String> positionsOfKeyChanges(List<KeyedEvent> events) {
        Set<String> deletes = new HashSet<>();
        Set<String> moves = new HashSet<>();
        for (KeyedEvent event : events) {
            if (event.kind == Kind.DELETE) {
                deletes.add(event.logPosition);
            } else if (event.kind == Kind.MOVE) {
                moves.add(event.logPosition);
            }
        }
        for (KeyedEvent event : events) {
            if (event.kind == Kind.INSERT && !event.hasPlaceholder()) {
                moves.remove(event.logPosition);
            } else if (event.kind == Kind.INSERT && deletes.contains(event.logPosition)) {
                moves.add(event.logPosition);
            }
        }
        return moves;
    }

    /** Reads the table's rows for some keys into {@link #current}: their positions, and on request all their values. */
    private void read(Set<List<?>> wanted, boolean withValues) {
        if (wanted.isEmpty()) {
            return;
        }
        Scan scan = stored.scan();
        List<String> columns = new ArrayList<>(List.of(SourcePosition.COLUMN));
        for (int i = 0; i < keys.size(); i++) {
            int index = i;
            List<Object> values = wanted.stream()
                    .<Object>map(key -> key.get(index))
                    .distinct()
                    .map(value -> value instanceof ByteBuffer ? Conversions.bytes(value) : value)
                    .toList();
            scan = scan.where(Expressions.column(keys.get(i)).in(values));
            columns.add(SqlText.name(keys.get(i)));
        }
        long bytes = 0;
        try (ScanResult result = (withValues ? scan : scan.select(columns)).batches()) {
            for (Batch rows = result.next(); rows != null; rows = result.next()) {
                EventBatch batch = new EventBatch(rows, keys);
                for (int row = 0; row < rows.size(); row++) {
                    List<?> key = batch.key(row);
                    if (wanted.contains(key) && withValues) {
                        current.put(key, batch.version(row, false));
                        bytes += rows.asStruct().bytes(row, row + 1);
                    } else if (wanted.contains(key)) {
                        current.put(key, new RowVersion(batch.position(row), false, Map.of(), Set.of(), true));
                    }
                }
                if (bytes > memory) {
                    // This exception makes the appender try again with fewer events in the commit.
                    throw new RowsRefusedException(
                            "The rows whose keys change in one commit take over " + memory
                                    + " bytes. Raise the memory budget, or lower max.poll.records.",
                            null);
                }
            }
        }
    }

    private void apply(List<KeyedEvent> events) {
        List<KeyedEvent> ordered = new ArrayList<>();
        Map<String, KeyedEvent> moves = new HashMap<>();
        Map<List<?>, String> latest = new HashMap<>();
        current.forEach((key, version) -> latest.put(key, version.position()));
        for (KeyedEvent event : events) {
            String before = latest.getOrDefault(event.key, "");
            String position =
                    event.isOfFirstTransaction() ? SourcePosition.resolve(event.position, before) : event.position;
            latest.put(event.key, position.compareTo(before) > 0 ? position : before);
            KeyedEvent resolved =
                    new KeyedEvent(event.batch, event.row, event.key, position, event.logPosition, event.kind);
            if (event.kind == Kind.MOVE) {
                moves.put(event.logPosition, resolved);
            } else {
                ordered.add(resolved);
            }
        }
        ordered.sort(Comparator.comparing(KeyedEvent::position));
        for (KeyedEvent event : ordered) {
            apply(event, moves.get(event.logPosition));
        }
    }

    private void apply(KeyedEvent event, @Nullable KeyedEvent move) {
        RowVersion before = current.get(event.key);
        RowVersion after = event.version();
        if (!after.isAfter(before)) {
            return;
        }
        RowVersion underOldKey = event.kind == Kind.INSERT ? removed.get(event.logPosition) : null;
        if (underOldKey != null) {
            after = after.completedFrom(underOldKey, false);
        } else if (before != null) {
            after = after.completedFrom(before, before.continuesStored() && !before.deleted());
        }
        set(event.key, after);
        if (event.kind == Kind.DELETE
                && before != null
                && !before.deleted()
                && !before.values().isEmpty()) {
            removed.put(event.logPosition, before);
            if (move != null) {
                move(before, move);
            }
        }
    }

    /**
     * Gives the new key the old row's values. The new key's own events may be in another Kafka partition, so they may
     * have arrived already. Then only the placeholders that they left are filled.
     */
    private void move(RowVersion old, KeyedEvent move) {
        RowVersion moved = old.movedTo(move.version(), keys);
        RowVersion target = current.get(move.key);
        if (target == null || moved.isAfter(target)) {
            set(move.key, moved);
        } else if (!target.unavailable().isEmpty()) {
            set(
                    move.key,
                    target.completedFrom(moved, target.continuesStored())
                            .at(target.position() + SourcePosition.COMPLETED));
        }
    }

    private void set(List<?> key, RowVersion version) {
        current.put(key, version);
        changed.add(key);
    }

    /** Returns the events that pass through, followed by one combined row for each key that has changed. */
    private List<Batch> merged(List<KeyedEvent> passed) {
        Map<EventBatch, IntStream.Builder> kept = new LinkedHashMap<>();
        passed.forEach(event ->
                kept.computeIfAbsent(event.batch, unused -> IntStream.builder()).add(event.row));
        List<Batch> merged = new ArrayList<>();
        kept.forEach((batch, numbers) -> {
            int[] rows = numbers.build().toArray();
            merged.add(Gather.rows(batch.rows, rows, 0, rows.length));
        });
        List<RowVersion> versions = changed.stream().map(current::get).toList();
        StructType schema = batches.get(0).rows.schema();
        if (!versions.isEmpty()) {
            List<Vector> columns = new ArrayList<>();
            for (StructField column : schema.fields()) {
                columns.add(Vector.of(
                        column.getDataType(),
                        versions.stream()
                                .map(version -> value(version, column.getName()))
                                .toList()));
            }
            merged.add(new Batch(schema, versions.size(), columns));
        }
        return merged;
    }

    private static @Nullable Object value(RowVersion version, String column) {
        return switch (column) {
            case UpsertRevision.IS_DELETE -> version.deleted();
            case SourcePosition.COLUMN ->
                version.continuesStored() || version.unavailable().isEmpty()
                        ? version.position()
                        : version.position() + SourcePosition.NEW_ROW;
            default -> version.values().get(column);
        };
    }
}
