package dev.silt.table;

import static dev.silt.table.Tables.item;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A second call of a builder's method must not silently undo the first. */
class RepeatedWriteOptionsTest {
    @TempDir
    Path folder;

    private static WriteResult write(DeltaTable table, long a, long b) {
        return table.write(List.of(item(a + b, "p")))
                .transaction("a", a)
                .transaction("b", b)
                .run();
    }

    @Test
    void everyApplicationIdIsStoredAndARepeatIsSkipped() {
        DeltaTable table = Tables.items(folder);
        assertThat(write(table, 1, 5).skipped()).isFalse();
        assertThat(table.snapshot().applicationVersion("a")).hasValue(1);
        assertThat(table.snapshot().applicationVersion("b")).hasValue(5);
        assertThat(write(table, 1, 4).skipped()).isTrue();
        assertThat(Tables.ids(table)).containsExactly(6L);
    }

    @Test
    void aWriteOfWhichOnlySomeVersionsAreReachedIsRefusedAlsoAfterARace() {
        DeltaTable table = Tables.items(folder);
        DeltaTable loser = TamperedStorage.losingTo(folder, () -> write(table, 1, 5));
        for (DeltaTable writer : List.of(loser, table)) {
            assertThatThrownBy(() -> write(writer, 1, 6))
                    .hasMessageContainingAll("[a:1] but not [b:6]", "Nothing was committed.");
        }
        assertThat(Tables.ids(table)).containsExactly(6L);
        Tables.assertNoStrayFiles(table);
    }

    @Test
    void anIdThatIsGivenTwiceKeepsItsHigherVersion() {
        DeltaTable table = Tables.items(folder);
        table.write(List.of(item(1, "p")))
                .transaction("a", 5)
                .transaction("a", 1)
                .run();
        assertThat(table.snapshot().applicationVersion("a")).hasValue(5);
    }

    @Test
    void everyListenerHearsAndAnyConditionCancels() {
        DeltaTable table = Tables.items(folder);
        List<String> heard = new ArrayList<>();
        table.write(List.of(item(1, "p")))
                .onProgress(progress -> heard.add("first"))
                .onProgress(progress -> heard.add("second"))
                .run();
        assertThat(heard).containsExactly("first", "second");
        assertThatThrownBy(table.write(List.of(item(2, "p")))
                        .cancelWhen(() -> true)
                        .cancelWhen(() -> false)::run)
                .isInstanceOf(CancellationException.class);
        assertThatThrownBy(
                        table.update().set("value = 'x'").cancelWhen(() -> true).cancelWhen(() -> false)::run)
                .isInstanceOf(CancellationException.class);
    }

    @Test
    void aScanKeepsItsLowestLimit() {
        DeltaTable table = Tables.items(folder);
        table.append(List.of(item(1, "p"), item(2, "p")));
        assertThat(Tables.rows(table.snapshot().scan().limit(1).limit(5))).hasSize(1);
    }
}
