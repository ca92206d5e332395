package dev.silt.flink.testing;

import dev.silt.table.DeltaTable;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A row that its id decides, so that a test knows what a table must hold. */
public record Event(long id, Instant ts, String device, double level) {
    public static final int DAYS = 4;

    public static Event of(long id) {
        SplittableRandom random = new SplittableRandom(id);
        return new Event(
                id,
                Instant.parse("2026-01-01T00:00:00Z").plusSeconds(random.nextInt(DAYS * 86_400)),
                "device-" + random.nextInt(20_000),
                Math.exp(random.nextGaussian()));
    }

    public static List<Event> range(long from, long to) {
        return LongStream.range(from, to).mapToObj(Event::of).toList();
    }

    /** A new table of events, partitioned by a generated column. */
    public static DeltaTable daily(String location) {
        return DeltaTable.create(location, Event.class)
                .partitionBy("dt = date(ts)")
                .run();
    }

    /** A table's events by id. */
    public static List<Event> in(DeltaTable table) {
        try (Stream<Event> rows = table.snapshot().scan().stream(Event.class)) {
            return rows.sorted(Comparator.comparingLong(Event::id)).toList();
        }
    }
}
