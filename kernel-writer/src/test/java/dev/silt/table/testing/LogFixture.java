package dev.silt.table.testing;

import dev.silt.table.commit.Commit;
import dev.silt.table.commit.Transaction;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.storage.Storage;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** A table of made-up files, for tests that concern only the log. */
public final class LogFixture {
    public static final StructType SCHEMA =
            new StructType().add("id", LongType.LONG).add("name", StringType.STRING);

    private LogFixture() {}

    /** Metadata with {@link #SCHEMA} and alternating property names and values. */
    public static TableMetadata metadata(String... properties) {
        Map<String, String> configuration = new LinkedHashMap<>();
        for (int i = 0; i < properties.length; i += 2) {
            configuration.put(properties[i], properties[i + 1]);
        }
        return TableMetadata.create(SCHEMA, List.of(), configuration, 0);
    }

    public static TableLog open(Path folder) {
        return new TableLog(Storage.at(folder.toString()));
    }

    public static TableLog createTable(Path folder, String... properties) {
        TableLog log = open(folder);
        Transaction.commit(log, Commit.create(metadata(properties), "CREATE TABLE"));
        return log;
    }

    /** Files of 100 bytes each. */
    public static List<DataFile> files(String... paths) {
        return Arrays.stream(paths)
                .map(path -> DataFile.of(path, Map.of(), 100, 1, "{\"numRecords\":1}"))
                .toList();
    }

    public static TableState append(TableLog log, String... paths) {
        return Transaction.commit(log, Commit.on(log.latest(), "WRITE").add(files(paths)))
                .state();
    }

    /** A commit that replaces all files of a version. */
    public static Commit overwrite(TableState base, String... paths) {
        return Commit.on(base, "WRITE")
                .remove(base.files())
                .conflictIfAdded(added -> true)
                .add(files(paths));
    }

    public static List<String> paths(TableState state) {
        return state.files().stream().map(DataFile::storagePath).toList();
    }

    /** The names in the log's folder, sorted, without their leading zeros. */
    public static List<String> logFiles(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("_delta_log"))) {
            return files.sorted()
                    .map(file -> file.getFileName().toString().replaceFirst("^0+(?=\\d)", ""))
                    .toList();
        }
    }

    public static Path logFile(Path folder, long version, String suffix) {
        return folder.resolve(String.format(Locale.ROOT, "_delta_log/%020d.%s", version, suffix));
    }

    /** Commits as another engine would. Single quotes stand for double ones. */
    public static void writeCommit(Path folder, long version, String... lines) throws IOException {
        Files.createDirectories(folder.resolve("_delta_log"));
        Files.writeString(
                logFile(folder, version, "json"), String.join("\n", lines).replace('\'', '"'));
    }

    public static void drop(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
