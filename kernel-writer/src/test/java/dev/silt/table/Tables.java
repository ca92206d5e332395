package dev.silt.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.testing.Rows;
import dev.silt.table.commit.MissingFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What the end-to-end tests share. */
final class Tables {
    record Item(long id, String part, String value) {}

    private Tables() {}

    static DeltaTable items(Path folder) {
        return DeltaTable.create(folder.toString(), Item.class)
                .partitionBy("part")
                .run();
    }

    static Item item(long id, String part) {
        return new Item(id, part, "v" + id);
    }

    static List<Item> items(Snapshot snapshot) {
        try (Stream<Item> items = snapshot.scan().stream(Item.class)) {
            return items.sorted(Comparator.comparingLong(Item::id)).toList();
        }
    }

    static List<Long> ids(DeltaTable table) {
        return items(table.snapshot()).stream().map(Item::id).toList();
    }

    static List<Object> rows(Scan scan) {
        return Rows.of(scan.batches());
    }

    static List<String> dataFiles(Path folder) {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.filter(Files::isRegularFile)
                    .map(path -> folder.relativize(path).toString())
                    .filter(path ->
                            !path.matches("_delta_log/(\\d{20}\\.(json|crc|checkpoint\\.parquet)|_last_checkpoint)"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Every file in the folder is in some version, and the reverse. */
    static void assertNoStrayFiles(DeltaTable table) {
        Set<String> named = new HashSet<>();
        for (long version = table.snapshot().version(); version >= 0; version--) {
            named.addAll(MissingFiles.pathsOf(table.snapshotAt(version).files()));
        }
        assertThat(dataFiles(Path.of(table.location()))).containsExactlyInAnyOrderElementsOf(named);
    }
}
