package dev.silt.bench.flink;

import dev.silt.table.DeltaTable;
import java.nio.file.Path;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The same work, done by the library and by a Flink job. */
interface Contest {
    /** Makes the table that a run starts from. */
    DeltaTable table(Path folder);

    void embedded(DeltaTable table);

    /** Runs one job, and waits for its end. */
    void onFlink(DeltaTable table, StreamExecutionEnvironment flink) throws Exception;
}
