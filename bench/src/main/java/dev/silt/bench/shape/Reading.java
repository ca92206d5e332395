package dev.silt.bench.shape;

import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Values;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of {@link Shape#IOT} as a service would hold it. */
public record Reading(
        long eventId,
        Instant ts,
        LocalDate dt,
        String deviceId,
        double temperature,
        @Nullable Double humidity,
        String status,
        Location location) {
    public record Location(double lat, double lon) {}

    /** The same rows as {@link Shape#batches}. */
    public static List<Reading> list(long rows) {
        List<Reading> readings = new ArrayList<>();
        try (BatchSource source = Shape.IOT.stream(rows)) {
            for (Batch batch = source.next(); batch != null; batch = source.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    readings.add(of(batch, row));
                }
            }
        }
        return readings;
    }

    private static Reading of(Batch batch, int row) {
        StructVector location = (StructVector) batch.column(7);
        return new Reading(
                ((LongVector) batch.column(0)).getLong(row),
                Values.instant(((LongVector) batch.column(1)).getLong(row)),
                LocalDate.ofEpochDay(((LongVector) batch.column(2)).getLong(row)),
                ((BytesVector) batch.column(3)).getString(row),
                ((LongVector) batch.column(4)).getDouble(row),
                (Double) batch.column(5).get(row),
                ((BytesVector) batch.column(6)).getString(row),
                new Location(
                        ((LongVector) location.field(0)).getDouble(row),
                        ((LongVector) location.field(1)).getDouble(row)));
    }
}
