package dev.silt.table.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadInputException;
import dev.silt.columnar.BadRowException;
import dev.silt.columnar.compute.TypeNames;
import dev.silt.table.AppenderBuilder;
import dev.silt.table.DeltaTable;
import dev.silt.table.commit.ConflictException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NewColumnsTest {
    @TempDir
    Path folder;

    private AppenderBuilder appender(String mapping) {
        return DeltaTable.create(folder.toString(), "id BIGINT, place STRUCT<x: BIGINT>")
                .property("delta.columnMapping.mode", mapping)
                .run()
                .appender()
                .maxDelay(Duration.ofDays(1));
    }

    private static CompletableFuture<Long> append(Appender appender, long id, String column, Object value) {
        Map<String, Object> row = new HashMap<>(Collections.singletonMap(column, value));
        row.put("id", id);
        return appender.append(List.of(row));
    }

    private List<String> rows() {
        try (Stream<Map<String, Object>> rows =
                DeltaTable.open(folder).snapshot().scan().maps()) {
            return rows.map(row -> row.values().toString()).sorted().toList();
        }
    }

    private List<String> columns() {
        return DeltaTable.open(folder).snapshot().schema().fields().stream()
                .map(column -> column.getName() + " " + TypeNames.sql(column.getDataType()))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"none,false", "none,true", "name,false", "name,true"})
    void addsColumnsAndFieldsInTheCommitOfTheirRows(String mapping, boolean upserts) {
        AppenderBuilder options = appender(mapping).mergeSchema();
        try (Appender appender = (upserts ? options.upsertOn("id") : options).open()) {
            List<CompletableFuture<Long>> calls = List.of(
                    append(appender, 1, "size", null),
                    append(appender, 2, "size", 7L),
                    append(appender, 3, "place", Map.of("y", "north")),
                    append(appender, 4, "never", null));
            assertThatThrownBy(() -> append(appender, 5, "size", "large").join())
                    .isInstanceOf(BadRowException.class);
            appender.flush();

            assertThat(calls.stream().map(CompletableFuture::join)).containsOnly(1L);
            assertThat(append(appender, 6, "SIZE", 8)).isNotCancelled();
        }
        assertThat(columns()).containsExactly("id BIGINT", "place STRUCT<x: BIGINT, y: STRING>", "size BIGINT");
        assertThat(rows())
                .containsExactly(
                        "[1, null, null]",
                        "[2, null, 7]",
                        "[3, {x=null, y=north}, null]",
                        "[4, null, null]",
                        "[6, null, 8]");
    }

    @ParameterizedTest
    @CsvSource({"none,false", "name,false", "name,true"})
    void followsAWriterThatAddsColumnsWhileItsOwnWait(String mapping, boolean upserts) {
        AppenderBuilder options = appender(mapping).mergeSchema();
        try (Appender appender = (upserts ? options.upsertOn("id") : options).open()) {
            CompletableFuture<Long> fits = append(appender, 1, "size", 7);
            CompletableFuture<Long> second = append(appender, 2, "size", 8);
            CompletableFuture<Long> own = append(appender, 3, "own", true);
            CompletableFuture<Long> refused = append(appender, 4, "other", "text");
            DeltaTable.open(folder)
                    .write(List.of(Map.of("id", 0, "other", 1L)))
                    .mergeSchema()
                    .run();
            appender.flush();

            assertThat(List.of(fits, second, own)).allMatch(call -> call.join() > 1);
            assertThatThrownBy(refused::join).hasCauseInstanceOf(BadInputException.class);
        }
        assertThat(rows())
                .containsExactly(
                        "[0, null, 1, null, null]",
                        "[1, null, null, 7, null]",
                        "[2, null, null, 8, null]",
                        "[3, null, null, null, true]");
    }

    @Test
    void aRefusedCallAddsNoColumn() {
        try (Appender appender = appender("none").mergeSchema().open()) {
            CompletableFuture<Long> refused = appender.append(List.of(Map.of("size", 7)), new OffsetRange("a", 5, 6));
            assertThat(append(appender, 1, "place", null)).isNotCancelled();
            appender.flush();

            assertThatThrownBy(refused::join).hasCauseInstanceOf(ConflictException.class);
        }
        assertThat(rows()).containsExactly("[1, null]");
    }

    @Test
    void seesAColumnThatAnotherWriterHasAdded() {
        try (Appender appender = appender("none").open()) {
            assertThatThrownBy(
                            () -> append(appender, 1, "tags", Map.of("a", "b")).join())
                    .hasMessageContaining("mergeSchema()");
            DeltaTable.open(folder)
                    .alter()
                    .addColumns("tags MAP<STRING, STRING>")
                    .run();

            assertThat(append(appender, 1, "tags", Map.of("a", "b"))).isNotCancelled();
        }
        assertThat(rows()).containsExactly("[1, null, {a=b}]");
    }
}
