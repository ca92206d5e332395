package dev.silt.table;

import static dev.silt.table.Tables.item;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.BadRowException;
import dev.silt.columnar.SiltException;
import dev.silt.columnar.io.OutputFile;
import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.table.Tables.Item;
import dev.silt.table.commit.UnknownOutcomeException;
import dev.silt.table.model.TableNotFoundException;
import dev.silt.table.storage.NotWrittenException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailedWriteTest {
    @TempDir
    Path folder;

    private DeltaTable table;

    @BeforeEach
    void create() {
        table = Tables.items(folder);
        table.append(List.of(item(1, "a"), item(2, "a")));
    }

    @AfterEach
    void theTableIsAsItWas() {
        assertThat(table.snapshot().version()).isEqualTo(1);
        assertThat(Tables.ids(table)).containsExactly(1L, 2L);
        Tables.assertNoStrayFiles(table);
    }

    private static void assertRefused(ThrowingCallable call, String... parts) {
        assertThatThrownBy(call)
                .isInstanceOf(SiltException.class)
                .hasMessageContainingAll(parts)
                .hasMessageEndingWith(". Nothing was committed.");
    }

    private static Stream<Item> many() {
        return new Random(1).longs(100_000, 10, Long.MAX_VALUE).mapToObj(id -> item(id, "p" + id % 3));
    }

    @Test
    void aBadValueLateInTheInput() {
        Stream<Item> rows = Stream.concat(many(), Stream.of(new Item(3, "a", "\uD800")));
        assertThatThrownBy(() -> table.write(rows).targetFileSize(50_000).run())
                .isInstanceOf(BadRowException.class)
                .hasMessageStartingWith("row 100001, column \"value\"")
                .hasMessageEndingWith("Nothing was committed.");
    }

    @Test
    void rowsThatDoNotFitTheSchema() {
        assertRefused(() -> table.append(List.of(Map.of("id", "3"))), "row 1, column \"id\"", "\"3\"", "BIGINT");
        assertRefused(() -> table.append(List.of(Map.of("id", 3, "colour", "red"))), "\"colour\"", "mergeSchema");
        assertRefused(() -> table.append(Stream.of(Map.of("id", 3, "colour", "red"))), "\"colour\"", "mergeSchema");
        assertRefused(() -> table.append(List.of(Map.of("part", "a"))), "\"id\"", "NOT NULL");
        assertRefused(() -> table.append(List.of(Map.of("id", 3), Map.of())), "row 2, column \"id\"", "NOT NULL");
        assertRefused(() -> table.append(List.of("text")), "java.lang.String is not a row");
        assertRefused(() -> table.write(List.of()).schema("id STRING").run(), "\"id\" as STRING", "BIGINT");
    }

    @Test
    void optionsThatCannotBeFollowed() {
        List<Item> rows = List.of(item(3, "a"), item(4, "b"));
        assertRefused(() -> table.write(rows).replaceWhere("part = 'a'").run(), "row 2", "part is \"b\"");
        assertRefused(() -> table.write(rows).replaceWhere("colour = 1").run(), "colour");
        assertRefused(() -> table.write(rows).partitionBy("value").run(), "is partitioned by [part]");
        assertRefused(() -> table.write(rows).sortBy("colour").run(), "colour");
        assertRefused(
                () -> table.write(rows)
                        .property("delta.enableIcebergCompatV1", "true")
                        .run(),
                "icebergCompatV1");
        assertThatThrownBy(() -> table.write(rows).overwriteSchema().run())
                .hasMessageContaining("only together with all rows");
    }

    @Test
    void propertiesThatAreMisspelledOrUnreadable() {
        assertRefused(() -> table.setProperties(Map.of("delta.apendOnly", "true")), "delta.apendOnly");
        assertRefused(() -> table.setProperties(Map.of("delta.appendOnly", "yes")), "true or false");
        assertRefused(() -> table.setProperties(Map.of("delta.logRetentionDuration", "soon")), "interval");
        assertRefused(() -> table.setProperties(Map.of("delta.dataSkippingStatsColumns", "colour")), "colour");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2, 3})
    void aDiskThatFillsUp(int filesThatFit) {
        AtomicInteger created = new AtomicInteger();
        DeltaTable full = TamperedStorage.table(folder, "create", call -> {
            OutputFile file = (OutputFile) call.proceed();
            return created.getAndIncrement() < filesThatFit ? file : new FullFile(file);
        });
        assertRefused(() -> full.write(many()).replaceWhere("id > 1").run(), "No space left on device");
    }

    @Test
    void aDiskTooFullForTheCommit() {
        DeltaTable full = TamperedStorage.table(folder, "putIfAbsent", call -> {
            throw new NotWrittenException(new IOException("No space left on device"));
        });
        assertRefused(() -> full.append(List.of(item(3, "b"))), "No space left on device");
    }

    @Test
    void aCancelledWrite() {
        AtomicBoolean cancelled = new AtomicBoolean();
        WriteBuilder write = table.write(many())
                .targetFileSize(50_000)
                .onProgress(progress -> cancelled.set(progress.rows() == 100_000))
                .cancelWhen(cancelled::get);
        assertThatThrownBy(write::run)
                .isInstanceOf(CancellationException.class)
                .hasMessageEndingWith("Nothing was committed.");
    }

    @Test
    void aSecondRunOverAStreamThatTheFirstHasUsedUp() {
        WriteBuilder write = table.write(Stream.of(new Item(3, "a", "\uD800"))).overwrite();
        assertRefused(write::run, "surrogate");
        assertRefused(write::run, "an earlier write has read");
    }

    @Test
    void aNullAmongBatches() {
        Batch batch = Rows.batch(table.snapshot().schema(), Rows.row(3L, "a", "v"));
        assertRefused(() -> table.append(Arrays.asList(batch, null, batch)), "a null");
    }

    @Test
    void aStreamThatThrows() {
        RuntimeException failure = new IllegalStateException("the caller's own");
        Stream<Item> rows = Stream.concat(many(), Stream.generate(() -> {
            throw failure;
        }));
        assertThatThrownBy(() -> table.write(rows).targetFileSize(50_000).run()).isSameAs(failure);
    }

    @Test
    void placesAndVersionsThatAreNotThere(@TempDir Path other) throws IOException {
        Files.writeString(other.resolve("notes.txt"), "mine");
        assertThatThrownBy(() -> DeltaTable.open(other)).isInstanceOf(TableNotFoundException.class);
        assertRefused(() -> Tables.items(other), "holds other files such as notes.txt");
        assertRefused(() -> DeltaTable.at(other.toString()).append(List.of(item(1, "a"))), "holds other files");
        assertRefused(() -> DeltaTable.at(other.resolve("new").toString()).append(List.of()), "no rows");
        assertRefused(
                () -> DeltaTable.at(other.resolve("new").toString()).append(List.of(new Item(1, "a", "\uD800"))),
                "surrogate");
        assertRefused(
                () -> DeltaTable.at(other.resolve("notes.txt").toString()).append(List.of(item(1, "a"))), "notes.txt");
        assertThat(other.toFile().list()).containsExactly("notes.txt");
        assertThatThrownBy(() -> table.snapshotAt(2)).isInstanceOf(SiltException.class);
    }

    @Test
    void anUnknownOutcomeDeletesNothing(@TempDir Path other) {
        DeltaTable healthy = Tables.items(other);
        DeltaTable silent = TamperedStorage.table(other, "putIfAbsent", call -> {
            throw new IOException("timed out");
        });

        assertThatThrownBy(() -> silent.append(List.of(item(1, "a"))))
                .isInstanceOf(UnknownOutcomeException.class)
                .hasMessageNotContaining("Nothing was committed");

        assertThat(Tables.dataFiles(other)).hasSize(1);
        assertThat(healthy.snapshot().version()).isZero();
    }

    private record FullFile(OutputFile file) implements OutputFile {
        @Override
        public String location() {
            return file.location();
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            throw new IOException("No space left on device");
        }

        @Override
        public void finish() throws IOException {
            file.finish();
        }

        @Override
        public void close() {
            file.close();
        }
    }
}
