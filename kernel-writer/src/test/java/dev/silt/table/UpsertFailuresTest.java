package dev.silt.table;

import static dev.silt.table.Tables.item;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.InvalidCallException;
import dev.silt.columnar.SiltException;
import dev.silt.table.Tables.Item;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.ingest.Appender;
import dev.silt.table.testing.LogFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A fault of the table stops an upserting appender. It is not passed off as a fault of the rows. */
class UpsertFailuresTest {
    @TempDir
    Path folder;

    private DeltaTable table;

    private Appender open() {
        table = Tables.items(folder);
        table.setProperties(Map.of("delta.enableDeletionVectors", "true"));
        table.append(List.of(item(1, "p"), item(2, "p")));
        table.delete("id = 2");
        return table.appender().upsertOn("id").maxDelay(Duration.ofDays(1)).open();
    }

    private static void assertStops(Appender appender, Class<? extends SiltException> type, String reason) {
        CompletableFuture<Long> rows = appender.append(new Item(1, "p", "upserted"));
        assertThatThrownBy(appender::flush).isInstanceOf(type).hasMessageContaining(reason);
        assertThatThrownBy(rows::join).hasMessageContaining(reason);
        assertThatThrownBy(appender::close).isInstanceOf(type).hasMessageContaining(reason);
    }

    @Test
    void stopsWhenTheTableBecomesAppendOnly() {
        Appender appender = open();
        DeltaTable.open(folder).setProperties(Map.of("delta.appendOnly", "true"));
        assertStops(appender, InvalidCallException.class, "appendOnly");
    }

    @ParameterizedTest
    @ValueSource(strings = {".parquet", ".bin"})
    void stopsAtADamagedFile(String suffix) throws IOException {
        Appender appender = open();
        Path file = folder.resolve(Tables.dataFiles(folder).stream()
                .filter(path -> path.endsWith(suffix))
                .findFirst()
                .orElseThrow());
        Files.write(file, new byte[(int) Files.size(file)]);
        assertStops(appender, DamagedTableException.class, file.getFileName().toString());
    }

    @Test
    void leavesATableThatWasMadeAnewAlone() throws IOException {
        Appender appender = open();
        LogFixture.drop(folder);
        DeltaTable anew = Tables.items(folder);
        anew.append(List.of(item(1, "p")));
        assertStops(appender, ConflictException.class, "replaced the table");
        assertThat(Tables.items(anew.snapshot())).containsExactly(item(1, "p"));
    }
}
