package dev.silt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.DeltaTable;
import dev.silt.table.model.DataFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What commit bccb176 stored still opens whole, and can be carried on. The tables have a README.md. */
class EarlierTablesTest {
    record Point(long id, int x, int y) {}

    @TempDir
    Path folder;

    private Path copy(String name) throws IOException {
        Path copy = folder.resolve(name);
        FileUtils.copyDirectory(new File("src/test/resources/bccb176", name), copy.toFile());
        return copy;
    }

    private static List<Point> points(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(id -> new Point(id, id % 400 / 20, id % 20))
                .toList();
    }

    private static List<Point> read(DeltaTable table) {
        try (Stream<Point> rows = table.snapshot().scan().stream(Point.class)) {
            return rows.toList();
        }
    }

    @Test
    void theSortOrderAndTheApplicationsVersionAreKept() throws IOException {
        Path location = copy("sorted");
        DeltaTable table = DeltaTable.open(location);
        Comparator<Point> order = Comparator.comparingInt(Point::y).reversed().thenComparingLong(Point::id);
        assertThat(read(table)).containsExactlyInAnyOrderElementsOf(points(0, 800));
        assertThat(table.snapshotAt(0).scan().count()).isEqualTo(400);

        table.write(points(400, 800)).transaction("loader", 7).run();
        table.write(points(800, 1200)).transaction("loader", 8).run();

        assertThat(read(table)).filteredOn(point -> point.id() >= 800).isSortedAccordingTo(order);
        Silt.ok("optimize", location);
        assertThat(read(table))
                .containsExactlyElementsOf(
                        points(0, 1200).stream().sorted(order).toList());
    }

    @Test
    void aZOrderedFileIsLeftByCompactionAndByTheSameZOrderButNotByAnother() throws IOException {
        Path location = copy("zordered");
        DeltaTable table = DeltaTable.open(location);
        DataFile ordered = table.snapshot().files().get(0);
        assertThat(read(table)).containsExactlyInAnyOrderElementsOf(points(0, 400));

        assertThat(Silt.ok("optimize", location, "--zorder-by", "x,y")).startsWith("Nothing to rewrite");
        table.append(points(400, 410));
        table.append(points(410, 420));
        Silt.ok("optimize", location);
        assertThat(table.snapshot().files()).hasSize(2).map(DataFile::path).contains(ordered.path());

        Silt.ok("optimize", location, "--zorder-by", "id,y");
        assertThat(table.snapshot().files()).map(DataFile::path).doesNotContain(ordered.path());
        assertThat(read(table)).containsExactlyInAnyOrderElementsOf(points(0, 420));
    }

    @Test
    void aClusteredTableKnowsItsColumnsAndItsClusteredFiles() throws IOException {
        Path location = copy("clustered");
        DeltaTable table = DeltaTable.open(location);
        String columns = table.snapshot().files().get(0).tags().get("ZCUBE_ZORDER_BY");
        assertThat(table.snapshot().clusteringColumns()).containsExactly("x", "y");

        assertThat(Silt.ok("optimize", location)).startsWith("Nothing to rewrite");
        table.append(points(400, 800));
        Silt.ok("optimize", location);

        assertThat(table.snapshot().files())
                .singleElement()
                .satisfies(file -> assertThat(file.tags()).containsEntry("ZCUBE_ZORDER_BY", columns));
        assertThat(read(table)).containsExactlyInAnyOrderElementsOf(points(0, 800));
    }

    @Test
    void aSourceResumesAtItsOffsetAndItsDeadLettersGrow() throws IOException {
        Path table = copy("offsets");
        Path letters = copy("dead-letters");

        ingest(table, letters, "{\"id\":1}\nnot JSON\n{\"id\":3}\n{\"id\":4}\nnor this\n");

        assertThat(Silt.rows(table)).containsExactlyInAnyOrder("1", "3", "4");
        assertThat(Silt.rows(letters, "--columns", "source,offset"))
                .containsExactlyInAnyOrder("silt.lines:events.log,2", "silt.lines:events.log,5");
    }

    @Test
    void aDeadLetterIsNotStoredAgainWhenItsLineIsReadAgain() throws IOException {
        Path table = folder.resolve("anew");
        Path letters = copy("dead-letters");
        DeltaTable.create(table.toString(), "id BIGINT").run();

        ingest(table, letters, "{\"id\":1}\nnot JSON\n");

        assertThat(Silt.rows(letters, "--columns", "offset")).containsExactly("2");
    }

    @Test
    void itsDeadLettersCanBeReplayed() throws IOException {
        Path table = copy("offsets");
        Path letters = copy("dead-letters");

        assertThat(Silt.ok("ingest", table, "-", "--dead-letters", letters, "--replay"))
                .contains("1 dead letter again");

        assertThat(Silt.rows(letters, "--columns", "source,offset"))
                .containsExactly("silt.replay:1:silt.lines:events.log,2");
    }

    private static void ingest(Path table, Path letters, String lines) {
        Silt.run(lines, false, new Object[] {"ingest", table, "-", "--source", "events.log", "--dead-letters", letters})
                .succeeded();
    }
}
