package dev.silt.table;

import static dev.silt.table.Tables.item;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.table.ingest.Appender;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A second call of a builder's method must not silently undo the first. */
class RepeatedChangeOptionsTest {
    @TempDir
    Path folder;

    private DeltaTable table() {
        DeltaTable table = Tables.items(folder);
        table.append(List.of(item(1, "p"), item(2, "p"), item(3, "p")));
        return table;
    }

    @ParameterizedTest
    @ValueSource(strings = {"merge", "update", "delete"})
    void everyApplicationIdIsStoredAndAPartRepeatIsRefused(String kind) {
        DeltaTable table = table();
        Function<Long, ChangeResult> change = b -> {
            ChangeBuilder<?> builder = switch (kind) {
                case "merge" -> table.merge(List.of(item(4, "p"))).on("id").whenNotMatchedInsertAll();
                case "update" -> table.update().set("value = 'x'");
                default -> table.deleteWhere("id = 1");
            };
            return builder.transaction("a", 1).transaction("b", b).run();
        };
        assertThat(change.apply(5L).skipped()).isFalse();
        assertThat(table.snapshot().applicationVersion("a")).hasValue(1);
        assertThat(table.snapshot().applicationVersion("b")).hasValue(5);
        assertThat(change.apply(5L).skipped()).isTrue();
        assertThatThrownBy(() -> change.apply(6L)).hasMessageContaining("[a:1] but not [b:6]");
    }

    @Test
    void anyDeleteConditionOfAMergeDeletes() {
        DeltaTable table = table();
        table.merge(List.of(item(1, "p"), item(2, "p")))
                .on("id")
                .deleteWhen("s.id = 1")
                .deleteWhen("s.id = 2")
                .run();
        assertThat(Tables.ids(table)).containsExactly(3L);
    }

    @Test
    void anyDeleteConditionOfAnAppenderDeletes() {
        DeltaTable table = table();
        try (Appender appender = table.appender()
                .upsertOn("id")
                .deleteWhen("id = 1")
                .deleteWhen("id = 2")
                .open()) {
            assertThat(appender.append(List.of(item(1, "p"), item(2, "p")))).isNotCompletedExceptionally();
        }
        assertThat(Tables.ids(table)).containsExactly(3L);
    }

    @Test
    void aSecondSequenceColumnIsRefused() {
        DeltaTable table = table();
        assertThatThrownBy(() -> table.appender().sequenceBy("id").sequenceBy("value"))
                .hasMessageContaining("one call");
        assertThatThrownBy(() ->
                        table.merge(List.of(item(1, "p"))).sequenceBy("id").sequenceBy("value"))
                .hasMessageContaining("one call");
    }
}
