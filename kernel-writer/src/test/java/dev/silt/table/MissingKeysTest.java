package dev.silt.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadRowException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MissingKeysTest {
    @TempDir
    Path folder;

    private DeltaTable table(boolean deletionVectors) {
        DeltaTable table = DeltaTable.create(folder.toString(), "id INT, n INT, v STRING, s STRUCT<y: INT, z: INT>")
                .property("delta.enableDeletionVectors", String.valueOf(deletionVectors))
                .run();
        table.append(
                List.of(Map.of("id", 1, "n", 0, "v", "old", "s", Map.of("y", 1, "z", 2)), Map.of("id", 2, "n", 0)));
        return table;
    }

    private static MergeBuilder upsert(DeltaTable table, List<?> rows) {
        return table.merge(rows).on("id").whenMatchedUpdateAll().whenNotMatchedInsertAll();
    }

    private static List<String> rows(DeltaTable table) {
        return Tables.rows(table.snapshot().scan()).stream()
                .map(String::valueOf)
                .sorted()
                .toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRowThatWouldEraseAValueIsRefusedUnlessMissingKeysAreNull(boolean deletionVectors) {
        DeltaTable table = table(deletionVectors);
        List<?> rows = List.of(Map.of("id", 2, "v", "new"), Map.of("id", 1));
        assertThatThrownBy(upsert(table, rows)::run)
                .isInstanceOf(BadRowException.class)
                .hasMessageContainingAll("row 2, column \"v\"", "missingKeysAreNull");
        assertThat(table.snapshot().version()).isEqualTo(1);
        Tables.assertNoStrayFiles(table);

        upsert(table, rows).missingKeysAreNull().run();
        assertThat(rows(table)).containsExactly("{id=1, n=0, v=null, s={y=1, z=2}}", "{id=2, n=0, v=new, s=null}");
    }

    @Test
    void aMissingFieldOrStructIsRefusedToo() {
        DeltaTable table = table(false);
        Map<String, ?> other = Map.of("id", 2, "s", Map.of("z", 9));
        assertThatThrownBy(upsert(table, List.of(Map.of("id", 1, "s", Map.of("y", 9)), other))::run)
                .hasMessageContaining("row 1, column \"s.z\"");
        assertThatThrownBy(upsert(table, List.of(Map.of("id", 1), other))::run)
                .hasMessageContaining("row 1, column \"s\"");
    }

    @Test
    void anExplicitNullErasesAndRowsThatLoseNothingMayLeaveKeysOut() {
        DeltaTable table = table(false);
        Map<String, @Nullable Object> clearing = new HashMap<>(Map.of("id", 1));
        clearing.put("v", null);
        upsert(table, List.of(clearing, Map.of("id", 2), Map.of("id", 3))).run();
        assertThat(rows(table)).hasSize(3).startsWith("{id=1, n=0, v=null, s={y=1, z=2}}");
    }

    @Test
    void aDeleteNeedsOnlyItsKey() {
        DeltaTable table = table(false);
        upsert(table, List.of(Map.of("id", 1, "op", "D"), Map.of("id", 2, "v", "new")))
                .deleteWhen("op = 'D'")
                .run();
        assertThat(rows(table)).containsExactly("{id=2, n=0, v=new, s=null}");
    }

    @Test
    void theRowIsFoundInASourceThatIsSortedAndSpilled() {
        table(false);
        DeltaTable table =
                DeltaTable.open(folder.toString(), SiltContext.defaults().withMemoryBudget(8 << 20));
        int count = 60_000;
        List<?> rows = IntStream.range(0, count)
                .map(row -> count - row)
                .mapToObj(id -> id == 1 ? Map.of("id", id, "n", 1) : Map.of("id", id, "n", 1, "v", "new"))
                .toList();
        assertThatThrownBy(upsert(table, rows).sequenceBy("n")::run)
                .hasMessageContaining("source row 60000, column \"v\"");
    }

    @Test
    void anAppenderReplacesTheWholeRow() {
        DeltaTable table = table(false);
        try (var appender = table.appender().upsertOn("id").sequenceBy("n").open()) {
            appender.append(List.of(Map.of("id", 1, "n", 1), Map.of("id", 2, "n", 1, "v", "new")))
                    .join();
        }
        assertThat(rows(table)).startsWith("{id=1, n=1, v=null, s=null}");
    }
}
