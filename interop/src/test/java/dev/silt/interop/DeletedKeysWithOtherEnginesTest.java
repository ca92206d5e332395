package dev.silt.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.peer.Commands;
import dev.silt.peer.Peer;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.model.TableProtocol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Another engine writes, checkpoints and vacuums a table, and Silt then still knows its deletes. */
class DeletedKeysWithOtherEnginesTest {
    record Event(Integer id, Integer seq, Boolean gone) {}

    @TempDir
    Path folder;

    private Path orphan;

    @BeforeEach
    void deleteAKeyAndAgeAllFiles() throws IOException {
        DeltaTable table = DeltaTable.create(folder.toString(), Event.class)
                .property("delta.checkpointInterval", "3")
                .run();
        apply(new Event(1, 1, false), new Event(2, 1, false));
        apply(new Event(1, 9, true));
        assertThat(Internals.log(table).latest().protocol()).isEqualTo(TableProtocol.BASIC);
        orphan = Files.createFile(folder.resolve("orphan.parquet"));
        for (Path file : files(folder)) {
            if (!file.startsWith(folder.resolve("_delta_log"))) {
                Files.setLastModifiedTime(file, FileTime.fromMillis(0));
            }
        }
    }

    @Test
    void sparkKeepsThem() throws IOException {
        Spark.sql("UPDATE " + Spark.table(folder) + " SET seq = 2");
        // By default, vacuum lists the folder in 10,000 tasks.
        Spark.sql("SET spark.sql.sources.parallelPartitionDiscovery.parallelism=1");
        Spark.sql("VACUUM " + Spark.table(folder));
        assertStillDeleted();
    }

    @Test
    @Tag("services")
    void deltaRsKeepsThem() throws IOException {
        try (Peer deltaRs = new Peer(
                Commands.python("SILT_DELTARS_CHECK", Path.of("peers", "deltars", "upkeep.py")),
                Path.of("target", "delta-rs-upkeep.log"))) {
            deltaRs.call("upkeep", folder);
        }
        assertStillDeleted();
    }

    /** Leaves only the other engine's checkpoint to tell of the delete. */
    private void assertStillDeleted() throws IOException {
        assertThat(orphan).doesNotExist();
        for (Path file : files(folder.resolve("_delta_log"))) {
            if (file.getFileName().toString().matches("0+[0-2]\\.json|\\d+\\.crc")) {
                Files.delete(file);
            }
        }
        apply(new Event(1, 5, false), new Event(3, 5, false));
        try (Stream<Event> rows = DeltaTable.open(folder).snapshot().scan().stream(Event.class)) {
            assertThat(rows.map(Event::id)).containsExactlyInAnyOrder(2, 3);
        }
    }

    private void apply(Event... events) {
        DeltaTable.open(folder)
                .merge(List.of(events))
                .on("id")
                .sequenceBy("seq")
                .deleteWhen("gone")
                .whenMatchedUpdateAll()
                .whenNotMatchedInsertAll()
                .run();
    }

    private static List<Path> files(Path under) throws IOException {
        try (Stream<Path> paths = Files.walk(under)) {
            return paths.filter(Files::isRegularFile).toList();
        }
    }
}
