package dev.silt.table.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.testing.Corpus;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.PartitionValues;
import dev.silt.table.model.SchemaJson;
import dev.silt.table.testing.LogFixture;
import io.delta.kernel.types.StructField;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The tables that Spark wrote for Delta's own tests. */
@Tag("corpus")
class CorpusLogTest {
    @Test
    void everyTableOpens() throws IOException {

        int opened = 0;
        try (Stream<Path> tables = Files.list(Corpus.resolve("tables"))) {
            for (Path table : tables.filter(path -> Files.isDirectory(path.resolve("_delta_log")))
                    .toList()) {
                TableLog log = LogFixture.open(table);
                TableState state = log.latest();
                assertThat(state.files())
                        .as("%s", table)
                        .hasSize((int) state.fileCount())
                        .map(DataFile::key)
                        .doesNotHaveDuplicates();
                assertThat(SchemaJson.read(SchemaJson.write(state.schema()))).isEqualTo(state.schema());
                assertThat(log.history(1000).get(0).version()).isEqualTo(state.version());
                assertThat(log.at(state.timestamp()).version()).isEqualTo(state.version());
                for (DataFile file : state.files()) {
                    if (!state.metadata().properties().columnMappingMode().equals("none")) {
                        continue;
                    }
                    for (StructField column : state.metadata().partitionSchema().fields()) {
                        Object value = PartitionValues.fromText(
                                column.getDataType(), file.partitionValues().get(column.getName()));
                        String text = PartitionValues.toText(column.getDataType(), value);
                        assertThat(PartitionValues.fromText(column.getDataType(), text))
                                .isEqualTo(value);
                    }
                }
                opened++;
            }
        }

        assertThat(opened).isGreaterThan(70);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "multi-part-checkpoint",
                "v2-checkpoint-json",
                "v2-checkpoint-parquet",
                "dv-partitioned-with-checkpoint",
                "basic-with-inserts-deletes-checkpoint",
                "basic-with-inserts-overwrite-restore"
            })
    void checkpointsHoldTheFilesThatTheCommitsGive(String name, @TempDir Path folder) throws IOException {
        Path source = Corpus.resolve("tables/" + name);
        Files.createDirectory(folder.resolve("_delta_log"));
        TableState original = LogFixture.open(source).latest();
        for (long version = 0; version <= original.version(); version++) {
            Files.copy(LogFixture.logFile(source, version, "json"), LogFixture.logFile(folder, version, "json"));
        }
        List<DataFile> fromCommits = withoutDataChange(LogFixture.open(folder).latest());
        assertThat(withoutDataChange(original)).isNotEmpty().containsExactlyInAnyOrderElementsOf(fromCommits);

        LogFixture.open(folder).checkpoint();
        assertThat(LogFixture.logFile(folder, original.version(), "checkpoint.parquet"))
                .exists();
        assertThat(withoutDataChange(LogFixture.open(folder).latest())).isEqualTo(fromCommits);
    }

    private static List<DataFile> withoutDataChange(TableState state) {
        return state.files().stream().map(file -> file.withDataChange(false)).toList();
    }
}
