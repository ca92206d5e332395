package dev.silt.compaction.health;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.silt.compaction.health.TableHealth.Advice;
import dev.silt.compaction.health.TableHealth.Column;
import dev.silt.compaction.health.TableHealth.SizeClass;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.Transaction;
import dev.silt.table.model.DataFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InspectionTest {
    private static final long RIGHT_SIZE = 200 << 20;

    @TempDir
    Path folder;

    private DeltaTable table(int files, IntFunction<DataFile> file, String... partitionColumns) {
        DeltaTable table = DeltaTable.create(folder.resolve("t").toString(), "x BIGINT, y STRING, p INT")
                .partitionBy(partitionColumns)
                .run();
        Transaction.commit(
                Internals.log(table),
                Commit.on(Internals.log(table).latest(), "WRITE")
                        .add(IntStream.range(0, files).mapToObj(file).toList()));
        return table;
    }

    private static DataFile file(int number, long size, int minX, int maxX, int minY, int maxY) {
        String bound = "{\"x\":%d,\"y\":\"https://example.com/devices/%04d\"}";
        String statistics = String.format(
                Locale.ROOT,
                "{\"numRecords\":10,\"minValues\":" + bound + ",\"maxValues\":" + bound + "}",
                minX,
                minY,
                maxX,
                maxY);
        return DataFile.of("silt-" + number, Map.of(), size, 1, statistics);
    }

    private static List<Double> sharesRead(TableHealth health) {
        return health.columns().stream().map(Column::shareRead).toList();
    }

    @Test
    void aSortPrunesOneColumnAndCallsForAZOrderOnTwo() {
        DeltaTable table = table(16, i -> file(i, RIGHT_SIZE, 100 * i, 100 * i + 99, i, 999 - i));
        assertThat(Inspection.of(table).run().advice()).isEmpty();
        TableHealth health = Inspection.of(table).columns("X", "y").run();
        assertThat(sharesRead(health)).containsExactly(1 / 16.0, 1.0, 1.0);
        assertThat(health.columns()).extracting(Column::shareWithBounds).containsExactly(1.0, 1.0, 0.0);
        assertThat(health.rows()).isEqualTo(160);
        assertThat(health.html()).doesNotContain("files deep");
        assertThat(health.advice())
                .extracting(Advice::command)
                .containsExactly("silt optimize " + table.location() + " --zorder-by x,y");
    }

    @Test
    void aClusteredTableIsNotToldToZOrder() {
        DeltaTable table = table(16, i -> file(i, RIGHT_SIZE, 0, 9, 0, 9));
        table.alter().clusterBy("x", "y").run();
        assertThat(Inspection.of(table).columns("x", "y").run().advice()).isEmpty();
    }

    @Test
    void nullAndItsNameAreTwoPartitions() {
        DeltaTable table = DeltaTable.create(folder.toString(), "id BIGINT, p STRING")
                .partitionBy("p")
                .run();
        table.append(List.of(Map.of("id", 1), Map.of("id", 2, "p", "NULL")));
        TableHealth health = Inspection.of(table).run();
        assertThat(health.partitions()).hasSize(2);
        assertThat(health.advice()).isEmpty();
    }

    @Test
    void aPileSaysHowDeepItIs() {
        assertThat(Inspection.of(table(12, i -> file(i, RIGHT_SIZE, 0, 9, 0, 9)))
                        .run()
                        .html())
                .contains("12 files deep");
    }

    @Test
    void tilesPruneBothColumnsAndTextIsPlacedLikeNumbers() {
        DeltaTable table =
                table(16, i -> file(i, RIGHT_SIZE, i / 4 * 250, i / 4 * 250 + 249, i % 4 * 250, i % 4 * 250 + 249));
        TableHealth health = Inspection.of(table).columns("x", "y").run();
        assertThat(sharesRead(health)).containsExactly(0.25, 0.25, 1.0);
        assertThat(health.advice()).isEmpty();
        RangeMap.Tile tile = health.map().tiles().get(6);
        assertThat(tile.x().from()).isCloseTo(0.25, within(0.01));
        assertThat(tile.y().from()).isCloseTo(0.5, within(0.01));
        assertThat(tile.y().to()).isCloseTo(0.75, within(0.01));
    }

    @Test
    void manyFilesAreCountedExactlyAndMeasuredBySample() {
        TableHealth health = Inspection.of(table(20_000, i -> file(i, i < 5 ? 100_000 : 1000, i, i, i % 10, i % 10)))
                .run();
        assertThat(health.sizes())
                .containsExactly(
                        new SizeClass(0, 16 << 10, 19_995, 19_995_000),
                        new SizeClass(16 << 10, 64 << 10, 0, 0),
                        new SizeClass(64 << 10, 256 << 10, 5, 500_000));
        assertThat(sharesRead(health).get(0)).isEqualTo(1 / 20_000.0);
        assertThat(sharesRead(health).get(1)).isCloseTo(0.1, within(0.01));
        assertThat(health.map().filesLeftOut()).isEqualTo(18_000);
        assertThat(health.advice())
                .singleElement()
                .extracting(Advice::finding)
                .asString()
                .contains("20,000 files");
    }

    @Test
    void tinyPartitionsCallForASortedCopy() {
        TableHealth health = Inspection.of(table(
                        200, i -> DataFile.of("f" + i, Map.of("p", "" + i), 1000 + i, 1, null), "p"))
                .run();
        assertThat(health.rows()).isNull();
        assertThat(health.map()).isNull();
        assertThat(health.partitions()).hasSize(200).startsWith(new TableHealth.Partition("p=199", 1, 1199));
        assertThat(health.advice())
                .singleElement()
                .extracting(Advice::command)
                .asString()
                .endsWith("--sort-by p");
    }

    @Test
    void anEmptyTableHasAPageAndAnUnknownColumnIsNamed() {
        DeltaTable table = table(0, i -> null);
        assertThat(Inspection.of(table).run().html()).contains("Nothing to do.").doesNotContain("NaN");
        assertThatThrownBy(() -> Inspection.of(table).columns("x", "z").run())
                .hasMessageContainingAll("\"z\"", "x, y, p");
    }

    @Test
    void theTablesTextStaysTextInThePage() {
        String hostile = "</title></svg><script>%s\"&\u202e";
        DeltaTable table = DeltaTable.at(folder.resolve("<img src=x>").toString());
        for (double value : new double[] {-Double.MAX_VALUE, Double.MAX_VALUE, Double.NaN}) {
            table.write(List.of(Map.of("<script>", hostile, "<b onclick>", value, "p", hostile)))
                    .partitionBy("p")
                    .run();
        }
        TableHealth health = Inspection.of(table).run();
        assertThat(health.map().tiles()).hasSize(2);
        assertThat(health.html())
                .contains(
                        "&lt;/title&gt;&lt;/svg&gt;&lt;script&gt;%s&quot;&amp;",
                        "&lt;b onclick&gt;", "&lt;img src=x&gt;")
                .doesNotContain("<script", "<img", "<b on", "\u202e", "NaN", "Infinity");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"plain", "", "a b", "it's", "it's $HOME", "`a b`,c", "\"!\\", "~", "*", "a\nb", "$(echo x);&"})
    void aShellReadsACommandBackAsItsWords(String word) throws IOException {
        Process shell =
                new ProcessBuilder("sh", "-c", "silt() { printf '[%s]' \"$@\"; }; " + ShellLine.of(word)).start();
        assertThat(shell.getInputStream()).hasContent("[" + word + "]");
    }
}
