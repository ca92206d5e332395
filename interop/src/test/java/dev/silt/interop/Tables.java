package dev.silt.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.table.DeltaTable;
import dev.silt.table.Snapshot;
import dev.silt.table.sql.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Small steps that the tests share. */
final class Tables {
    private Tables() {}

    static Batch batch(String ddl, Object[]... rows) {
        return Rows.batch(Sql.schema(ddl), rows);
    }

    static Batch ids(Long... ids) {
        return batch("id LONG", Arrays.stream(ids).map(id -> new Object[] {id}).toArray(Object[][]::new));
    }

    static DeltaTable at(Path folder) {
        return DeltaTable.at(folder.toString());
    }

    static List<Object> rows(Snapshot snapshot) {
        return Rows.of(snapshot.scan().batches());
    }

    /** Deletes the log before a version, as log clean-up does. */
    static void deleteLogBefore(Path folder, long version) throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("_delta_log"))) {
            for (Path file : files.toList()) {
                String name = file.getFileName().toString();
                if (name.matches("\\d{20}\\..*") && Long.parseLong(name.substring(0, 20)) < version) {
                    Files.delete(file);
                }
            }
        }
    }

    /** Compares in any order, in linear time, and shows only a few of the rows that differ. */
    static void assertSameRows(String what, List<?> actual, List<?> expected) {
        Map<Object, Integer> surplus = new HashMap<>();
        actual.forEach(row -> surplus.merge(row, 1, Integer::sum));
        expected.forEach(row -> surplus.merge(row, -1, Integer::sum));
        assertThat(surplus.entrySet().stream()
                        .filter(entry -> entry.getValue() != 0)
                        .map(entry -> entry.getKey() + (entry.getValue() > 0 ? " is extra" : " is missing"))
                        .sorted()
                        .limit(6))
                .as(what)
                .isEmpty();
    }
}
