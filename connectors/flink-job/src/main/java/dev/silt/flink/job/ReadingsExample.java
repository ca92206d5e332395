package dev.silt.flink.job;

import dev.silt.flink.sink.DeltaSink;
import dev.silt.table.DeltaTable;
import java.time.Instant;
import java.util.SplittableRandom;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** An example of the sink: streams made-up readings into a table that is partitioned by day. */
public final class ReadingsExample {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    /** One row of the table. */
    public record Reading(long eventId, Instant ts, String deviceId, double temperature) {}

    private ReadingsExample() {}

    /** Takes the table's location and the number of readings. */
    public static void main(String[] arguments) throws Exception {
        if (arguments.length != 2) {
            throw new IllegalArgumentException("The arguments are TABLE and the number of readings.");
        }
        StreamExecutionEnvironment flink = StreamExecutionEnvironment.getExecutionEnvironment();
        flink.enableCheckpointing(10_000);
        DeltaTable table = DeltaTable.create(arguments[0], Reading.class)
                .context(FlinkSettings.context(flink))
                .partitionBy("dt = date(ts)")
                .ifNotExists()
                .run();

        DataStream<Reading> readings =
                flink.fromSequence(1, Long.parseLong(arguments[1])).uid("ids").map(ReadingsExample::reading);
        DeltaSink.of(table, "readings").shuffleByPartition().append(readings);

        flink.execute("readings");
    }

    private static Reading reading(long id) {
        SplittableRandom random = new SplittableRandom(id);
        return new Reading(
                id, START.plusMillis(50 * id), "device-" + random.nextInt(10_000), random.nextInt(500, 3500) / 100.0);
    }
}
