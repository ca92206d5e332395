package dev.silt.peer.kernel;

import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.defaults.internal.data.DefaultColumnarBatch;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructType;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The iot shape as records, and the views through which Kernel reads them without a copy. */
final class Readings {
    private static final int BATCH_ROWS = 8192;
    private static final List<Function<Reading, Object>> COLUMNS = List.of(
            Reading::eventId,
            reading -> reading.ts().getEpochSecond() * 1_000_000 + reading.ts().getNano() / 1000,
            reading -> (int) reading.dt().toEpochDay(),
            Reading::deviceId,
            Reading::temperature,
            Reading::humidity,
            Reading::status,
            Reading::location);
    private static final List<Function<Reading, Object>> LOCATION = List.of(
            reading -> reading.location().lat(), reading -> reading.location().lon());

    record Location(double lat, double lon) {}

    record Reading(
            long eventId,
            Instant ts,
            LocalDate dt,
            String deviceId,
            double temperature,
            Double humidity,
            String status,
            Location location) {}

    private Readings() {}

    static List<Reading> of(List<ColumnarBatch> batches) {
        List<Reading> readings = new ArrayList<>();
        for (ColumnarBatch batch : batches) {
            ColumnVector location = batch.getColumnVector(7);
            for (int row = 0; row < batch.getSize(); row++) {
                readings.add(new Reading(
                        batch.getColumnVector(0).getLong(row),
                        (Instant) Values.of(batch.getColumnVector(1), row),
                        (LocalDate) Values.of(batch.getColumnVector(2), row),
                        batch.getColumnVector(3).getString(row),
                        batch.getColumnVector(4).getDouble(row),
                        (Double) Values.of(batch.getColumnVector(5), row),
                        batch.getColumnVector(6).getString(row),
                        new Location(
                                location.getChild(0).getDouble(row),
                                location.getChild(1).getDouble(row))));
            }
        }
        return readings;
    }

    static List<ColumnarBatch> batches(StructType schema, List<Reading> readings) {
        List<ColumnarBatch> batches = new ArrayList<>();
        for (int from = 0; from < readings.size(); from += BATCH_ROWS) {
            List<Reading> rows = readings.subList(from, Math.min(readings.size(), from + BATCH_ROWS));
            ColumnVector[] columns = new ColumnVector[schema.length()];
            for (int i = 0; i < columns.length; i++) {
                columns[i] = new View(schema.at(i).getDataType(), rows, COLUMNS.get(i));
            }
            batches.add(new DefaultColumnarBatch(rows.size(), schema, columns));
        }
        return batches;
    }

    private record View(DataType type, List<Reading> rows, Function<Reading, Object> value) implements ColumnVector {
        @Override
        public DataType getDataType() {
            return type;
        }

        @Override
        public int getSize() {
            return rows.size();
        }

        @Override
        public void close() {}

        @Override
        public boolean isNullAt(int row) {
            return get(row) == null;
        }

        @Override
        public int getInt(int row) {
            return (Integer) get(row);
        }

        @Override
        public long getLong(int row) {
            return (Long) get(row);
        }

        @Override
        public double getDouble(int row) {
            return (Double) get(row);
        }

        @Override
        public String getString(int row) {
            return (String) get(row);
        }

        @Override
        public ColumnVector getChild(int ordinal) {
            return new View(((StructType) type).at(ordinal).getDataType(), rows, LOCATION.get(ordinal));
        }

        private Object get(int row) {
            return value.apply(rows.get(row));
        }
    }
}
