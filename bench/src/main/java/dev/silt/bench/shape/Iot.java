package dev.silt.bench.shape;

import dev.silt.columnar.vector.StructBuilder;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampType;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Readings from a fleet of sensors, in the order they arrive. */
final class Iot extends Generator {
    static final Edits EDITS = new Edits(
            "event_id",
            "event_id + 10000000000",
            "temperature + 1 AS temperature",
            List.of("device_id", "temperature"),
            "device_id = 'dev_50042'",
            IntStream.range(0, 100)
                    .mapToObj(i -> "'dev_" + (i * 1000 + 42) + "'")
                    .collect(Collectors.joining(", ", "device_id IN (", ")")));

    private static final int DEVICES = 100_000;
    private static final StructType SCHEMA = new StructType()
            .add("event_id", LongType.LONG)
            .add("ts", TimestampType.TIMESTAMP)
            .add("dt", DateType.DATE)
            .add("device_id", StringType.STRING)
            .add("temperature", DoubleType.DOUBLE)
            .add("humidity", DoubleType.DOUBLE)
            .add("status", StringType.STRING)
            .add("location", new StructType().add("lat", DoubleType.DOUBLE).add("lon", DoubleType.DOUBLE));

    private final Device[] devices = new Device[DEVICES];

    private record Device(String id, double level, double latitude, double longitude) {}

    Iot(long rows) {
        super(SCHEMA, rows);
        for (int i = 0; i < DEVICES; i++) {
            devices[i] = new Device(
                    "dev_" + i,
                    random.nextDouble(5, 35),
                    random.nextInt(-60_000_000, 70_000_000) / 1e6,
                    random.nextInt(-180_000_000, 180_000_000) / 1e6);
        }
    }

    @Override
    void appendRow(long row, StructBuilder fields) {
        long millis = millis(row);
        Device device = devices[random.nextInt(DEVICES)];
        longs(fields, 0).append(row);
        longs(fields, 1).append(millis * 1000);
        longs(fields, 2).append(millis / MILLIS_PER_DAY);
        strings(fields, 3).append(device.id());
        longs(fields, 4).appendDouble((double) Math.round((device.level() + 2 * random.nextGaussian()) * 100) / 100);
        if (percent(2)) {
            fields.field(5).appendNull();
        } else {
            longs(fields, 5).appendDouble(random.nextInt(1001) / 10.0);
        }
        strings(fields, 6).append(status());
        StructBuilder location = (StructBuilder) fields.field(7);
        longs(location, 0).appendDouble(device.latitude());
        longs(location, 1).appendDouble(device.longitude());
        location.endStruct();
    }

    private String status() {
        int draw = random.nextInt(100);
        if (draw < 90) {
            return "ok";
        }
        if (draw < 96) {
            return "warning";
        }
        return draw < 99 ? "error" : "offline";
    }
}
