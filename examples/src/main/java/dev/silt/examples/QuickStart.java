package dev.silt.examples;

import dev.silt.table.DeltaTable;
import dev.silt.table.Snapshot;
import dev.silt.table.WriteResult;
import java.io.PrintStream;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Creates a table, appends records, corrects one device's rows, and reads both versions. It takes a folder or a URI. */
public final class QuickStart {
    record Point(double latitude, double longitude) {}

    record Reading(long eventId, Instant ts, String deviceId, double temperature, Point location) {}

    private QuickStart() {}

    public static void main(String[] arguments) {
        run(arguments.length > 0 ? arguments[0] : "readings", System.out);
    }

    static void run(String location, PrintStream out) {
        DeltaTable table = DeltaTable.create(location, Reading.class)
                .partitionBy("dt = date(ts)")
                .sortBy("deviceId", "ts")
                .ifNotExists()
                .run();

        Instant noon = Instant.parse("2026-01-31T12:00:00Z");
        Point roof = new Point(52.52, 13.40);
        WriteResult first = table.append(List.of(
                new Reading(1, noon, "boiler", 64.0, roof),
                new Reading(2, noon, "garden", 85.0, roof),
                new Reading(3, noon, "cellar", 11.0, roof)));

        table.write(List.of(new Reading(2, noon, "garden", 8.5, roof)))
                .replaceWhere("deviceId = ?", "garden")
                .run();

        for (Snapshot snapshot : List.of(table.snapshotAt(first.version()), table.snapshot())) {
            try (Stream<Reading> hot = snapshot.scan().where("temperature > 30").stream(Reading.class)) {
                out.println("Hot in version " + snapshot.version() + ": "
                        + hot.map(Reading::deviceId).sorted().toList());
            }
        }
    }
}
