package dev.silt.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.Transaction;
import dev.silt.table.model.ChangeFile;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.PartitionValues;
import dev.silt.table.scan.LogStatistics;
import dev.silt.table.sql.Sql;
import dev.silt.table.write.TableWriter;
import dev.silt.table.write.WriteSpec;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows that stay in a partition keep the text that another writer gave its values. */
class PartitionTextTest {
    private static final String ZONELESS = "2024-01-01 10:00:00";
    private static final String IN_UTC = "2024-01-01T10:00:00.000000Z";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "TIMESTAMP, 2024-01-01 10:00:00, true",
        "TIMESTAMP, 2024-01-01 10:00:00, false",
        "TIMESTAMP_NTZ, 2024-01-01 10:00:00, true",
        "DOUBLE, 1e3, true",
        "FLOAT, 2, true",
        "'DECIMAL(5,2)', 1.5, true",
        "INT, 007, true",
        "BOOLEAN, True, true",
        "DATE, 2024-1-2, true",
        "STRING, '', true"
    })
    void everyChangeOfRowsKeepsTheText(String type, String text, boolean deletionVectors) {
        DeltaTable table = create(type, deletionVectors, SiltContext.defaults());
        appendAs(table, text, 0, 10);
        List<Runnable> changes = List.of(
                () -> table.update().set("v = v + 1").where("id = 1").run(),
                () -> table.update().set("q = 'b'").where("id = 2").run(),
                () -> table.delete("id = 3"),
                () -> table.merge(rows(table, text, 4, 6))
                        .on("id")
                        .whenMatched()
                        .updateAll()
                        .run(),
                () -> table.write(rows(table, text, 0, 0))
                        .replaceWhere("id = 7")
                        .run());

        for (Runnable change : changes) {
            change.run();

            assertThat(table.snapshot().files().stream()
                            .map(file -> file.partitionValues().get("p")))
                    .containsOnly(text);
            // A delete by deletion vectors writes no change file.
            assertThat(textsOfChangeFiles(table)).isSubsetOf(text);
        }
        assertThat(Tables.rows(table.snapshot().scan())).hasSize(8);
    }

    @ParameterizedTest
    @CsvSource({"true", "false"})
    void aChangedValueGetsSiltsText(boolean deletionVectors) {
        DeltaTable table = create("TIMESTAMP", deletionVectors, SiltContext.defaults());
        appendAs(table, ZONELESS, 0, 3);

        table.update()
                .set("p = TIMESTAMP '2024-01-02 10:00:00'")
                .where("id = 1")
                .run();

        assertThat(rowsByText(table)).isEqualTo(Map.of(ZONELESS, 2L, "2024-01-02T10:00:00.000000Z", 1L));
    }

    @Test
    void twoTextsOfOneValueStayApartAlsoInAMergeThatSpills() {
        DeltaTable table = create("TIMESTAMP", true, SiltContext.defaults().withMemoryBudget(200_000));
        appendAs(table, ZONELESS, 0, 60_000);
        appendAs(table, IN_UTC, 60_000, 100_000);

        table.merge(rows(table, IN_UTC, 0, 100_001))
                .on("id")
                .whenMatched()
                .updateAll()
                .whenNotMatched()
                .insertAll()
                .run();

        assertThat(rowsByText(table)).isEqualTo(Map.of(ZONELESS, 60_000L, IN_UTC, 40_001L));
        assertThat(textsOfChangeFiles(table)).containsOnly(ZONELESS, IN_UTC);
    }

    private DeltaTable create(String type, boolean deletionVectors, SiltContext context) {
        return DeltaTable.create(folder.toString(), Sql.schema("id BIGINT, v BIGINT, q STRING, p " + type))
                .partitionBy("p", "q")
                .property("delta.enableChangeDataFeed", "true")
                .property("delta.enableDeletionVectors", String.valueOf(deletionVectors))
                .context(context)
                .run();
    }

    private static Batch rows(DeltaTable table, String text, long from, long to) {
        StructType schema = table.snapshot().schema();
        DataType type = schema.get("p").getDataType();
        Object value = PartitionValues.fromText(type, text);
        return Rows.batch(
                schema,
                LongStream.range(from, to)
                        .mapToObj(id -> Rows.row(id, id, "a", value))
                        .toArray(Object[][]::new));
    }

    /** Appends rows as a writer would that spells their partition as {@code text}. */
    private static void appendAs(DeltaTable table, String text, long from, long to) {
        Batch rows = rows(table, text, from, to);
        List<DataFile> files = TableWriter.write(
                BatchSource.of(rows.schema(), List.of(rows)),
                WriteSpec.of(Internals.state(table.snapshot()).metadata()),
                Internals.log(table).storage(),
                Internals.log(table).resources().get());
        Transaction.commit(
                Internals.log(table),
                Commit.on(Internals.state(table.snapshot()), "WRITE")
                        .add(files.stream()
                                .map(file -> DataFile.of(
                                        file.storagePath(),
                                        Map.of("p", text, "q", "a"),
                                        file.size(),
                                        0,
                                        file.statistics()))
                                .toList()));
    }

    private static Stream<String> textsOfChangeFiles(DeltaTable table) {
        return Internals.log(table).findEntry(table.snapshot().version()).actions(ChangeFile.class).stream()
                .map(file -> file.partitionValues().get("p"));
    }

    private static Map<String, Long> rowsByText(DeltaTable table) {
        Map<String, Long> rows = new TreeMap<>();
        for (DataFile file : table.snapshot().files()) {
            long deleted =
                    file.deletionVector() == null ? 0 : file.deletionVector().cardinality();
            rows.merge(file.partitionValues().get("p"), new LogStatistics(file).rows() - deleted, Long::sum);
        }
        return rows;
    }
}
