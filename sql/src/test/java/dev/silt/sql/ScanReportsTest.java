package dev.silt.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import dev.silt.table.metrics.MetricsListener;
import dev.silt.table.metrics.ScanReport;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScanReportsTest {
    record Event(long id) {}

    @Test
    void theScansOfQueriesReachTheListener(@TempDir Path folder) {
        DeltaTable table = DeltaTable.create(folder.toString(), Event.class).run();
        table.append(List.of(new Event(1), new Event(2)));
        table.append(List.of(new Event(7)));
        List<ScanReport> scans = new CopyOnWriteArrayList<>();
        SqlSession session = new SqlSession(SiltContext.defaults().withListener(new MetricsListener() {
            @Override
            public void onScan(ScanReport scan) {
                scans.add(scan);
            }
        }));
        for (String query : List.of("SELECT id FROM delta.`%s` WHERE id < 5", "SELECT count(*) FROM delta.`%s`")) {
            try (var rows = session.execute(query.formatted(folder))) {
                assertThat(rows.next()).isNotNull();
                assertThat(rows.next()).isNull();
            }
        }

        assertThat(scans)
                .extracting(ScanReport::filesRead, ScanReport::filesSkipped, ScanReport::rowsReturned)
                .containsExactly(tuple(1L, 1L, 2L), tuple(0L, 2L, 3L));
    }
}
