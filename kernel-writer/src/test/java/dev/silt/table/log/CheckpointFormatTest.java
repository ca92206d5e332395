package dev.silt.table.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.parquet.read.ParquetFile;
import dev.silt.columnar.testing.RandomData;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.model.DataFile;
import dev.silt.table.scan.LogStatistics;
import dev.silt.table.schema.ColumnMapping;
import dev.silt.table.sql.Sql;
import dev.silt.table.testing.LogFixture;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checkpoints follow the table's properties for their codec and for the forms of statistics. */
class CheckpointFormatTest {
    private static final String AS_JSON = "delta.checkpoint.writeStatsAsJson";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"snappy, SNAPPY", "NONE, UNCOMPRESSED", "zstd, ZSTD"})
    void aCheckpointHasTheTablesCodec(String name, CompressionCodec codec) throws IOException {
        TableLog log = LogFixture.createTable(folder, "delta.parquet.compression.codec", name);
        LogFixture.append(log, "a");

        byte[] file = Files.readAllBytes(folder.resolve(LogFolder.checkpoint(log.checkpoint())));

        assertThat(firstColumn(file).getCodec()).isEqualTo(codec);
    }

    @ParameterizedTest
    @CsvSource({"1.0.0, DATA_PAGE", "2.12.0, DATA_PAGE_V2"})
    void checkpointsAndDataFilesHaveThePagesOfTheTablesFormatVersion(String version, PageType type) throws IOException {
        DeltaTable table = DeltaTable.create(folder.toString(), "id INT")
                .property("delta.parquet.format.version", version)
                .run();
        table.append(new RandomData(1).batch(Sql.schema("id INT"), 10));

        for (String path : List.of(
                LogFolder.checkpoint(table.checkpoint()),
                table.snapshot().files().get(0).storagePath())) {
            byte[] file = Files.readAllBytes(folder.resolve(path));
            int start = (int) firstColumn(file).getData_page_offset();
            assertThat(Util.readPageHeader(new ByteArrayInputStream(file, start, file.length - start))
                            .getType())
                    .isEqualTo(type);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "true, , false, stats",
        "true, true, false, stats partitionValues_parsed stats_parsed",
        "false, , false, partitionValues_parsed stats_parsed",
        "false, false, false, ''",
        "false, false, true, stats"
    })
    void statisticsTakeTheFormsThatTheTableAsksFor(String json, String struct, String deletionVectors, String forms)
            throws IOException {
        Map<String, String> properties =
                new HashMap<>(Map.of(AS_JSON, json, "delta.enableDeletionVectors", deletionVectors));
        properties.compute("delta.checkpoint.writeStatsAsStruct", (key, none) -> struct);
        DeltaTable table = DeltaTable.create(folder.toString(), "id INT, p BOOLEAN")
                .partitionBy("p")
                .run();
        table.alter().setProperties(properties).run();
        table.append(new RandomData(1).batch(Sql.schema("id INT, p BOOLEAN"), 10));

        try (ParquetFile checkpoint = checkpoint(Internals.log(table))) {
            List<String> fields = ((StructType) checkpoint.schema().get("add").getDataType()).fieldNames();
            assertThat(String.join(" ", fields.subList(fields.indexOf("clusteringProvider") + 1, fields.size())))
                    .isEqualTo(forms);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "name"})
    void statisticsOfEveryTypeComeBackFromTheStruct(String mapping) throws IOException {
        RandomData data = new RandomData(7);
        StructType schema = new StructType();
        for (int i = 0; i < 60; i++) {
            schema = schema.add("c" + i, data.primitiveType());
        }
        schema = schema.add("s", Sql.schema("x INT, y ARRAY<INT>"));
        DeltaTable table = DeltaTable.create(folder.toString(), schema)
                .property(AS_JSON, "false")
                .property("delta.columnMapping.mode", mapping)
                .property("delta.dataSkippingNumIndexedCols", "-1")
                .run();
        for (int file = 0; file < 8; file++) {
            table.append(data.batch(schema, 3));
        }
        Map<String, List<Object>> before = bounds(Internals.log(table).latest());

        long version = table.checkpoint();
        for (long old = 0; old < version; old++) {
            Files.delete(LogFixture.logFile(folder, old, "json"));
        }
        Files.delete(LogFixture.logFile(folder, version, "crc"));

        assertThat(bounds(LogFixture.open(folder).latest())).isEqualTo(before);
    }

    private static Map<String, List<Object>> bounds(TableState state) {
        ColumnMapping mapping = new ColumnMapping(state.metadata());
        Map<String, List<Object>> byFile = new HashMap<>();
        for (DataFile file : state.files()) {
            List<Object> bounds = new ArrayList<>();
            for (StructField field : state.schema().fields()) {
                List<String> path = new ArrayList<>(List.of(mapping.storedName(field)));
                StructField leaf = field.getDataType() instanceof StructType struct ? struct.at(0) : field;
                if (!leaf.equals(field)) {
                    path.add(mapping.storedName(leaf));
                }
                bounds.add(new LogStatistics(file).bounds(path, leaf));
            }
            byFile.put(file.path(), bounds);
        }
        return byFile;
    }

    private ParquetFile checkpoint(TableLog log) throws IOException {
        String path = LogFolder.checkpoint(log.checkpoint());
        return ParquetFile.open(log.storage().open(path, Files.size(folder.resolve(path))));
    }

    private static ColumnMetaData firstColumn(byte[] file) throws IOException {
        int length = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(file.length - 8);
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(file, file.length - 8 - length, length));
        return footer.getRow_groups().get(0).getColumns().get(0).getMeta_data();
    }
}
