package dev.silt.table;

import static dev.silt.table.Tables.item;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.testing.Rows;
import dev.silt.table.Tables.Item;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScanTest {
    record Numbers(int asInt, Long asLong, String value) {}

    record Partition(int asInt, Long asLong) {}

    record Place(String city, int floor) {}

    record Visit(int number, String guest, Place place) {}

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"name", "id"})
    void readsMappedColumnsInAnyLetterCase(String mode) {
        DeltaTable table = DeltaTable.create(folder.toString(), Visit.class)
                .property("delta.columnMapping.mode", mode)
                .run();
        table.append(List.of(new Visit(2, "Ann", new Place("Oslo", 1)), new Visit(3, "Bo", new Place("Rome", 4))));

        Scan scan = table.snapshot().scan().where("NUMBER = ?", 3).select("PLACE.city", "Guest");

        assertThat(Rows.of(scan.batches())).containsExactly(Map.of("place.city", "Rome", "guest", "Bo"));
    }

    @Test
    void streamsRecordsFromPartitionColumns() {
        DeltaTable table = DeltaTable.create(folder.toString(), Numbers.class)
                .partitionBy("asInt", "asLong")
                .run();
        table.append(List.of(new Numbers(-1, null, "a"), new Numbers(0, 0L, "0"), new Numbers(1, 1L, "b")));

        try (Stream<Partition> rows =
                table.snapshot().scan().where("asInt >= 0").where("value <> '0'").stream(Partition.class)) {
            assertThat(rows).containsExactly(new Partition(1, 1L));
        }
    }

    @Test
    void aFilterOnAValueFindsItsRows() {
        Scan scan = thirtyRowsInThreePartitions();

        assertThat(scan.where(Expressions.column("value").nullSafeEqualTo("v17"))
                        .count())
                .isEqualTo(1);
        assertThat(scan.where(Expressions.column("part").nullSafeEqualTo("p2")).count())
                .isEqualTo(10);
    }

    @Test
    void aLimitEndsTheScanAndAScanRunsManyTimes() {
        Scan scan = thirtyRowsInThreePartitions();
        List<Object> all = Rows.of(scan.batches());

        assertThat(all).hasSize(30);
        assertThat(Rows.of(scan.limit(17).batches())).isEqualTo(all.subList(0, 17));
        assertThat(Rows.of(scan.toBatches())).isEqualTo(all);
        assertThat(Rows.of(scan.limit(17).toBatches())).isEqualTo(all.subList(0, 17));
        assertThat(scan.limit(17).count()).isEqualTo(17);
        assertThat(scan.limit(0).explain().filesRead()).isZero();
        assertThat(Rows.of(scan.limit(1000).batches())).isEqualTo(all);
    }

    @Test
    void explainTellsWhatWasSkipped() {
        ScanMetrics metrics = thirtyRowsInThreePartitions().where("part = 'p1'").explain();

        assertThat(metrics)
                .extracting(
                        ScanMetrics::partitionsRead,
                        ScanMetrics::partitionsSkipped,
                        ScanMetrics::filesRead,
                        ScanMetrics::filesSkipped,
                        ScanMetrics::rowsReturned)
                .containsExactly(1L, 2L, 1L, 2L, 10L);
        assertThat(metrics.bytesSkipped()).isGreaterThan(metrics.bytesRead());
    }

    @Test
    void anUnknownColumnIsNamed() {
        Scan scan = thirtyRowsInThreePartitions();

        assertThatThrownBy(() -> scan.select("nope").batches())
                .isInstanceOf(SiltException.class)
                .hasMessageContaining("nope");
    }

    private Scan thirtyRowsInThreePartitions() {
        DeltaTable table = Tables.items(folder);
        List<Item> items =
                LongStream.range(0, 30).mapToObj(id -> item(id, "p" + id % 3)).toList();
        table.append(items);
        return table.snapshot().scan();
    }
}
