package dev.silt.interop;

import dev.silt.compaction.Compaction;
import dev.silt.compaction.restore.Restore;
import dev.silt.table.DeltaTable;
import dev.silt.table.MergeBuilder;
import dev.silt.table.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Random changes, each made to a Silt table and to a list of rows, and spelled in SQL. */
final class ChangeModel {
    static final String COLUMNS = "id BIGINT, part STRING, n BIGINT, note STRING";

    record Row(Long id, String part, long n, String note) {}

    private final DeltaTable table;
    private final Random random;
    private final int keys;
    private final Map<Long, List<Row>> versions = new TreeMap<>();
    private final Map<Long, Map<Long, Long>> deletesByVersion = new HashMap<>();
    private List<Row> rows = List.of();

    /** The sequence of each key's last delete by a change stream. */
    private Map<Long, Long> deletes = Map.of();

    ChangeModel(DeltaTable table, Random random, int keys) {
        this.table = table;
        this.random = random;
        this.keys = keys;
        remember();
    }

    Map<Long, List<Row>> versions() {
        return versions;
    }

    static List<Row> read(Snapshot snapshot) {
        try (Stream<Row> all = snapshot.scan().stream(Row.class)) {
            return all.toList();
        }
    }

    /** Each of these returns its statement, with {@code %s} for the table. */
    String append() {
        List<Row> added = source();
        table.append(added);
        rows = Stream.concat(rows.stream(), added.stream()).toList();
        remember();
        return "INSERT INTO %s SELECT * FROM " + values(added);
    }

    String delete() {
        long limit = random.nextInt(keys / 2);
        String part = part();
        int kind = random.nextInt(3);
        String condition = List.of("id < " + limit, "part <=> " + quote(part), "mod(n, 5) = 1 OR id IS NULL")
                .get(kind);
        table.delete(condition);
        rows = rows.stream()
                .filter(row -> !(kind == 0
                        ? is(row.id, id -> id < limit)
                        : kind == 1 ? Objects.equals(row.part, part) : row.n % 5 == 1 || row.id == null))
                .toList();
        remember();
        return "DELETE FROM %s WHERE " + condition;
    }

    String update() {
        int step = 2 + random.nextInt(9);
        String part = part();
        String set = "n = n + length(note), part = if(n > 70, " + quote(part) + ", part)";
        String where = "mod(id, " + step + ") = 0";
        table.update().set(set).where(where).run();
        rows = rows.stream()
                .map(row -> is(row.id, id -> id % step == 0)
                        ? new Row(row.id, row.n > 70 ? part : row.part, row.n + row.note.length(), row.note)
                        : row)
                .toList();
        remember();
        return "UPDATE %s SET " + set + " WHERE " + where;
    }

    String merge() {
        List<Row> source = source();
        boolean nullSafe = random.nextBoolean();
        boolean residual = random.nextInt(3) == 0;
        boolean bySource = random.nextInt(3) == 0;
        String on = (nullSafe ? "t.id <=> s.id" : "t.id = s.id") + (residual ? " AND t.n + s.n > 40 AND t.n < 90" : "");
        MergeBuilder merge = table.merge(source)
                .on(on)
                .whenMatched("s.n < 10")
                .delete()
                .whenMatched("t.n > s.n")
                .update("n = t.n - s.n")
                .whenMatched("s.n < 90")
                .updateAll()
                .whenNotMatched("s.n > 80")
                .insert("id = s.id, n = 0, note = 'big'")
                .whenNotMatched("s.n > 5")
                .insertAll();
        (bySource
                        ? merge.whenNotMatchedBySource("t.n > 85")
                                .delete()
                                .whenNotMatchedBySource("t.n < 30")
                                .update("n = t.n + 1")
                        : merge)
                .run();

        List<Row> next = new ArrayList<>();
        Set<Row> unmatched = new LinkedHashSet<>(source);
        for (Row t : rows) {
            Row s = source.stream()
                    .filter(row -> Objects.equals(row.id, t.id)
                            && (nullSafe || t.id != null)
                            && (!residual || (t.n + row.n > 40 && t.n < 90)))
                    .findAny()
                    .orElse(null);
            unmatched.remove(s);
            if (s != null && s.n >= 10) {
                next.add(t.n > s.n ? new Row(t.id, t.part, t.n - s.n, t.note) : s.n < 90 ? s : t);
            } else if (s == null && !(bySource && t.n > 85)) {
                next.add(bySource && t.n < 30 ? new Row(t.id, t.part, t.n + 1, t.note) : t);
            }
        }
        unmatched.stream().filter(s -> s.n > 5).forEach(s -> next.add(s.n > 80 ? new Row(s.id, null, 0, "big") : s));
        rows = next;
        remember();
        return "MERGE INTO %s t USING " + values(source) + " ON " + on
                + " WHEN MATCHED AND s.n < 10 THEN DELETE WHEN MATCHED AND t.n > s.n THEN UPDATE SET n = t.n - s.n"
                + " WHEN MATCHED AND s.n < 90 THEN UPDATE SET *"
                + " WHEN NOT MATCHED AND s.n > 80 THEN INSERT (id, n, note) VALUES (s.id, 0, 'big') WHEN NOT MATCHED AND s.n > 5 THEN INSERT *"
                + (bySource
                        ? " WHEN NOT MATCHED BY SOURCE AND t.n > 85 THEN DELETE WHEN NOT MATCHED BY SOURCE AND t.n < 30 THEN UPDATE SET n = t.n + 1"
                        : "");
    }

    /** A change stream with several events for a key, sequenced by {@code n}. */
    void applyEvents() {
        List<Row> events = Stream.of(source(), source(), source())
                .flatMap(List::stream)
                .filter(row -> row.id != null)
                .toList();
        table.merge(events)
                .on("id")
                .sequenceBy("n")
                .deleteWhen("part IS NULL")
                .whenMatchedUpdateAll()
                .whenNotMatchedInsertAll()
                .run();
        Map<Long, Row> latest = new HashMap<>();
        events.forEach(
                event -> latest.merge(event.id, event, (earlier, later) -> later.n >= earlier.n ? later : earlier));
        Map<Long, Long> deleted = new HashMap<>(deletes);
        List<Row> next = new ArrayList<>();
        for (Row row : rows) {
            Row event = latest.get(row.id);
            if (event == null || event.n <= row.n) {
                next.add(row);
            } else if (event.part != null) {
                next.add(event);
            } else {
                deleted.merge(event.id, event.n, Math::max);
            }
        }
        rows.forEach(row -> latest.remove(row.id));
        for (Row event : latest.values()) {
            if (event.part == null) {
                deleted.merge(event.id, event.n, Math::max);
            } else if (event.n > deletes.getOrDefault(event.id, -1L)) {
                next.add(event);
            }
        }
        deletes = deleted;
        rows = next;
        remember();
    }

    void compact() {
        Compaction.of(table).run();
        remember();
    }

    void restore() {
        long version = List.copyOf(versions.keySet()).get(random.nextInt(versions.size()));
        Restore.of(table).toVersion(version).run();
        rows = versions.get(version);
        deletes = deletesByVersion.get(version);
        remember();
    }

    private void remember() {
        versions.put(table.snapshot().version(), rows);
        deletesByVersion.put(table.snapshot().version(), deletes);
    }

    /** Rows with distinct keys, of which one may be null. */
    private List<Row> source() {
        int from = random.nextInt(keys / 2);
        return random.ints(1 + random.nextInt(keys), from, keys)
                .distinct()
                .mapToObj(id -> new Row(
                        id == from ? null : (long) id, part(), random.nextInt(100), "note" + random.nextInt(20)))
                .toList();
    }

    private String part() {
        return random.nextInt(5) == 0 ? null : "p" + random.nextInt(2);
    }

    private static boolean is(Long value, LongPredicate test) {
        return value != null && test.test(value);
    }

    private static String quote(String text) {
        return text == null ? "string(NULL)" : "'" + text + "'";
    }

    private static String values(List<Row> source) {
        return source.stream()
                .map(row ->
                        "(bigint(" + row.id + "), " + quote(row.part) + ", " + row.n + "L, " + quote(row.note) + ")")
                .collect(Collectors.joining(", ", "(SELECT * FROM VALUES ", " AS v(id, part, n, note)) s"));
    }
}
