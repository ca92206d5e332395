package dev.silt.cli;

import dev.silt.columnar.compute.Days;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampType;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** One day of readings from a fleet of sensors, in order of time, and the same on every run. */
record DemoReadings(int day, int rows) implements Iterable<Batch> {
    private static final int DEVICES = 5_000;
    private static final long FIRST_DAY = Days.of(2025, 6, 1);
    private static final StructType LOCATION =
            new StructType().add("lat", DoubleType.DOUBLE).add("lon", DoubleType.DOUBLE);
    private static final StructType SCHEMA = new StructType()
            .add("event_id", LongType.LONG)
            .add("ts", TimestampType.TIMESTAMP)
            .add("device_id", StringType.STRING)
            .add("temperature", DoubleType.DOUBLE)
            .add("status", StringType.STRING)
            .add("location", LOCATION);
    private static final BytesVector NAMES = (BytesVector) Vector.of(
            StringType.STRING,
            IntStream.range(0, DEVICES).mapToObj(device -> "dev_" + device).toList());
    private static final BytesVector STATUSES = (BytesVector) Vector.of(StringType.STRING, List.of("ok", "hot"));

    @Override
    public Iterator<Batch> iterator() {
        return IntStream.iterate(0, from -> from < rows, from -> from + Batch.TARGET_ROWS)
                .mapToObj(from -> batch(from, Math.min(Batch.TARGET_ROWS, rows - from)))
                .iterator();
    }

    private Batch batch(int from, int size) {
        long firstId = (long) day * rows + from;
        SplittableRandom random = new SplittableRandom(firstId);
        long[] ids = new long[size];
        long[] times = new long[size];
        int[] devices = new int[size];
        int[] statuses = new int[size];
        double[] temperatures = new double[size];
        double[] latitudes = new double[size];
        double[] longitudes = new double[size];
        for (int i = 0; i < size; i++) {
            int device = random.nextInt(DEVICES);
            ids[i] = firstId + i;
            times[i] =
                    (FIRST_DAY + day) * Days.MICROS_PER_DAY + (from + i) * (Days.MICROS_PER_DAY / 1000) / rows * 1000;
            devices[i] = device;
            temperatures[i] = (1200 + device * 37 % 1800 + random.nextInt(300)) / 100.0;
            statuses[i] = temperatures[i] > 30 ? 1 : 0;
            latitudes[i] = (45_000 + device * 7919 % 10_000) / 1000.0;
            longitudes[i] = device * 104_729 % 20_000 / 1000.0;
        }
        List<Vector> location = List.of(LongVector.ofDoubles(latitudes, null), LongVector.ofDoubles(longitudes, null));
        return Batch.of(
                SCHEMA,
                LongVector.of(LongType.LONG, ids),
                LongVector.of(TimestampType.TIMESTAMP, times),
                NAMES.select(size, devices, null),
                LongVector.ofDoubles(temperatures, null),
                STATUSES.select(size, statuses, null),
                new StructVector(LOCATION, size, location, null));
    }
}
