package dev.silt.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.table.Tables.Item;
import dev.silt.table.model.ChangeFile;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.testing.LogFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each of Delta's properties is upheld or refused, whether Silt sets it or finds it on another writer's table. */
class TablePropertiesTest {
    private static final String MANIFESTS = "delta.compatibility.symlinkFormatManifest.enabled";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        MANIFESTS + ", true",
        "delta.writePartitionColumnsToParquet, true",
        "delta.enableMaterializePartitionColumnsFeature, true",
        "delta.enableIcebergCompatV3, true",
        "delta.universalFormat.enabledFormats, hudi",
        "delta.redirectWriterOnly-preview, {}",
        "delta.redirectReaderWriter-preview, {}",
        "delta.coordinatedCommits.commitCoordinator-preview, dynamodb",
        "delta.parquet.format.version, 3.0.0",
        "delta.parquet.format.version, 2.0",
        "delta.parquet.compression.codec, brotli"
    })
    void aPropertyThatSiltCannotUpholdIsRefusedByName(String key, String value) throws IOException {
        DeltaTable table = twoItems();
        assertThatThrownBy(() -> table.alter().setProperty(key, value).run()).hasMessageContaining(key);

        setByAnotherWriter(table, key, value);
        List<String> files = Tables.dataFiles(folder);

        assertThatThrownBy(() -> table.append(List.of(Tables.item(3, "a")))).hasMessageContaining(key);
        assertThatThrownBy(() -> table.delete("id = 1")).hasMessageContaining(key);
        assertThat(Tables.ids(table)).containsExactly(1L, 2L);
        assertThat(Tables.dataFiles(folder)).isEqualTo(files);
    }

    @Test
    void manifestsCanBeTurnedOff() throws IOException {
        DeltaTable table = twoItems();
        setByAnotherWriter(table, MANIFESTS, "true");

        table.alter().setProperty(MANIFESTS, "false").run();
        table.delete("id = 1");

        assertThat(Tables.ids(table)).containsExactly(2L);
    }

    @ParameterizedTest
    @CsvSource({
        "delta.columnMapping.maxColumnId, 9, writers work out",
        "delta.rowTrackingSuspended, true, writers work out",
        "delta.inCommitTimestampEnablementVersion, 1, writers work out",
        "delta.requireCheckpointProtectionBeforeVersion, 1, writers work out",
        "delta.enableVariantShredding, yes, must be true or false",
        "delta.checkpointRetentionDuration, soon, an interval"
    })
    void aPropertyThatCannotBeSetSaysWhy(String key, String value, String reason) {
        assertThatThrownBy(() -> twoItems().alter().setProperty(key, value).run())
                .hasMessageContainingAll(key, reason);
    }

    @ParameterizedTest
    @CsvSource({
        "delta.parquet.format.version, 1.0.0",
        "delta.parquet.format.version, 2.12.0",
        "delta.checkpointRetentionDuration, interval 2 days",
        "delta.enableFullRetentionRollback, false",
        "delta.writePartitionColumnsToParquet, false",
        "delta.autoOptimize, true"
    })
    void aPropertyOfDeltasCanBeSet(String key, String value) {
        DeltaTable table = twoItems();

        table.alter().setProperty(key, value).run();
        table.append(List.of(Tables.item(3, "a")));

        assertThat(metadata(table).configuration()).containsEntry(key, value);
        assertThat(Tables.ids(table)).containsExactly(1L, 2L, 3L);
    }

    @Test
    void theOlderNameOfTheChangeFeedTurnsItOnUnlessTheNewerOneIsFalse() {
        DeltaTable table = twoItems();

        table.alter().setProperty("delta.enableChangeDataCapture", "true").run();
        table.update().set("value = 'x'").where("id = 1").run();

        assertThat(Internals.state(table.snapshot()).protocol().minWriterVersion())
                .isEqualTo(4);
        assertThat(changeFiles(table)).isNotEmpty();

        table.alter().setProperty("delta.enableChangeDataFeed", "false").run();
        table.update().set("value = 'y'").where("id = 1").run();

        assertThat(changeFiles(table)).isEmpty();
    }

    @Test
    void randomPrefixesTakeThePlaceOfPartitionFolders() {
        DeltaTable table = Tables.items(folder);
        table.alter()
                .setProperties(Map.of("delta.randomizeFilePrefixes", "true", "delta.randomPrefixLength", "5"))
                .run();

        table.append(List.of(Tables.item(1, "a"), Tables.item(2, "b")));

        assertThat(Tables.dataFiles(folder)).hasSize(2).allMatch(path -> path.matches("[0-9a-z]{5}/silt-[^/]+"));
        assertThat(Tables.items(table.snapshot())).containsExactly(Tables.item(1, "a"), Tables.item(2, "b"));
    }

    @ParameterizedTest
    @CsvSource({"3, sec, s😀d", "0, , ", "20, secret, s😀cret"})
    void statisticsHoldNoMoreOfAStringThanThePrefixLength(int length, String min, String max) {
        DeltaTable table = Tables.items(folder);
        table.alter()
                .setProperty("delta.dataSkippingStringPrefixLength", String.valueOf(length))
                .run();

        table.append(List.of(new Item(1, "a", "secret"), new Item(2, "a", "s😀cret")));

        DataFile file = table.snapshot().files().get(0);
        assertThat(((Map<?, ?>) file.parseStatistics().get("minValues")).get("value"))
                .isEqualTo(min);
        assertThat(((Map<?, ?>) file.parseStatistics().get("maxValues")).get("value"))
                .isEqualTo(max);
        assertThat(Tables.rows(table.snapshot().scan().where("value = 's😀cret'")))
                .hasSize(1);
    }

    @Test
    void aVoidColumnIsReadAsNullsAlsoByTime() throws IOException {
        DeltaTable table = twoItems();
        Files.writeString(
                LogFixture.logFile(folder, 2, "json"),
                firstMetadata()
                        .replace(
                                "\\\"fields\\\":[",
                                "\\\"fields\\\":[{\\\"name\\\":\\\"z\\\",\\\"type\\\":\\\"void\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},"));
        table.checkpoint();

        Snapshot byTime =
                DeltaTable.open(folder).snapshotAt(table.history(1).get(0).timestamp());

        assertThat(byTime.scan().where("z IS NULL").count()).isEqualTo(2);
    }

    private DeltaTable twoItems() {
        DeltaTable table = Tables.items(folder);
        table.append(List.of(Tables.item(1, "a"), Tables.item(2, "a")));
        return table;
    }

    private void setByAnotherWriter(DeltaTable table, String key, String value) throws IOException {
        Files.writeString(
                LogFixture.logFile(folder, table.snapshot().version() + 1, "json"),
                firstMetadata()
                        .replace("\"configuration\":{}", "\"configuration\":{\"" + key + "\":\"" + value + "\"}"));
    }

    private String firstMetadata() throws IOException {
        return Files.readAllLines(LogFixture.logFile(folder, 0, "json")).stream()
                .filter(line -> line.startsWith("{\"metaData\""))
                .findFirst()
                .orElseThrow();
    }

    private static TableMetadata metadata(DeltaTable table) {
        return Internals.state(table.snapshot()).metadata();
    }

    private static List<ChangeFile> changeFiles(DeltaTable table) {
        return Internals.log(table).findEntry(table.snapshot().version()).actions(ChangeFile.class);
    }
}
