package dev.silt.fuzz;

import dev.silt.sql.SqlSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A table with a checkpoint, deletion vectors and change data, at version {@link #LATEST}. */
final class SampleTable {
    static final int LATEST = 3;

    private SampleTable() {}

    /** The names of a table's files are random, so it is kept in the folder for the inputs that name them. */
    static MemoryStorage in(Path folder) throws IOException {
        Path table = folder.resolve("table");
        if (!Files.exists(table)) {
            String script = """
                    CREATE TABLE t (id BIGINT, s STRUCT<x: DECIMAL(9,2)>, name STRING, at TIMESTAMP, day DATE) PARTITIONED BY (day)
                    LOCATION '%s' TBLPROPERTIES ('delta.checkpointInterval' = '2', 'delta.checkpointPolicy' = 'v2',
                      'delta.enableDeletionVectors' = 'true', 'delta.enableChangeDataFeed' = 'true', 'delta.enableRowTracking' = 'true');
                    INSERT INTO t SELECT id, struct(id / 4), 'n' || id, timestamp_seconds(id), DATE '2024-01-31' FROM range(20);
                    DELETE FROM t WHERE id = 2;
                    UPDATE t SET name = 'new' WHERE id = 4""";
            new SqlSession(MemoryStorage.CONTEXT)
                    .executeScript(script.replace("%s", table.toString()), (text, result) -> {});
        }
        return MemoryStorage.copyOf(table);
    }
}
