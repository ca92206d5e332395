package dev.silt.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.sql.parser.Script;
import dev.silt.table.DeltaTable;
import dev.silt.table.SiltContext;
import dev.silt.table.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Runs the tutorial's script and checks all that it and the guide say. */
final class Tutorial {
    private static final String EXPECTED = "-- = ";

    private final SqlSession session;
    private final SiltContext context;
    private final String lake;
    private final Lake statements;
    private int checkedRows;

    private Tutorial(String lake, SiltContext context) {
        this.lake = lake;
        this.context = context;
        statements = new Lake(lake, context);
        session = statements.session;
    }

    /** {@code lake} is a folder or URI without tables. */
    static void check(String lake, SiltContext context, Consumer<String> beforeEach) throws IOException {
        new Tutorial(lake, context)
                .run(Files.readString(Path.of("..", "examples", "tutorial", "tutorial.sql")), beforeEach);
    }

    private void run(String text, Consumer<String> beforeEach) {
        Script script = new Script(text.replace("'lake/", "'" + lake + "/"));
        while (script.hasNext()) {
            script.next();
            String statement = script.written();
            beforeEach.accept(statement);
            checkBefore(statement);
            List<String> expected = statement
                    .lines()
                    .filter(line -> line.startsWith(EXPECTED))
                    .map(line -> line.substring(EXPECTED.length()))
                    .toList();
            List<String> rows = statements.run(statement);
            if (!expected.isEmpty()) {
                assertThat(rows).as(statement).isEqualTo(expected);
                checkedRows += rows.size();
            }
        }
        assertThat(checkedRows).isEqualTo(32);
        assertThat(table("iot").snapshot().schema().fieldNames()).doesNotContain("alert");
        checkDaily();
        statements.refuses(
                "CREATE TABLE devices PARTITIONED BY (device_id) LOCATION 'LAKE/devices' AS SELECT * FROM readings",
                "partitions",
                "Z-order",
                "sort");
        assertThat(DeltaTable.at(lake + "/devices", context).exists()).isFalse();
    }

    private void checkBefore(String statement) {
        if (statement.startsWith("-- 2.")) {
            statements.run(
                    "CREATE TEMP VIEW repeats AS SELECT id, timestamp, 'dev_' || (id % 100) AS device_id, temperature, humidity FROM fixes");
            statements.refuses(statement.replace("USING fixes", "USING repeats"), "More than one source row");
            assertThat(table("iot").snapshot().version()).isEqualTo(1);
        } else if (statement.startsWith("-- 5.")) {
            statements.refuses(statement.replace("WITH SCHEMA EVOLUTION", ""), "alert");
            assertThat(table("iot").snapshot().version()).isEqualTo(3);
        } else if (statement.startsWith("-- 6.")) {
            checkReport(statement, 7618, "partitions: 1 of 35 read, 34 skipped");
        } else if (statement.startsWith("-- 7.")) {
            checkReport(statement, 400, "partitions: 31 of 36 read, 5 skipped");
        }
    }

    private void checkReport(String query, int groups, String pruning) {
        assertThat(session.execute(query.replace("LIMIT 3", "")).rows()).hasSize(groups);
        assertThat(statements.run("EXPLAIN\n" + query)).map(String::strip).contains(pruning);
    }

    private void checkDaily() {
        DeltaTable daily = table("daily");
        assertThat(daily.snapshot().version())
                .as("the second OPTIMIZE commits nothing")
                .isEqualTo(5);
        assertThat(daily.snapshot().files()).hasSize(36);
        Snapshot sorted = daily.snapshotAt(1);
        assertThat(sorted.files()).hasSize(35).allMatch(file -> file.path().endsWith(".zstd.parquet"));
        // A scan gives each file's rows in their order, and each day is one file.
        Map<Object, List<String>> days = new HashMap<>();
        for (List<Object> row : session.execute("SELECT dt, device_id || ' ' || timestamp FROM daily VERSION AS OF 1")
                .rows()) {
            days.computeIfAbsent(row.get(0), day -> new ArrayList<>()).add((String) row.get(1));
        }
        assertThat(days.values())
                .hasSize(35)
                .allSatisfy(rows -> assertThat(rows).isSorted());
    }

    private DeltaTable table(String name) {
        return DeltaTable.open(lake + "/" + name, context);
    }
}
