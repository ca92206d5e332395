package dev.silt.examples;

import dev.silt.compaction.maintain.Maintenance;
import dev.silt.compaction.maintain.MaintenanceResult;
import dev.silt.sql.sync.Sync;
import dev.silt.table.Changes;
import dev.silt.table.DeltaTable;
import dev.silt.table.ingest.OffsetRange;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Refines raw events into one row for each order, and keeps a table of the paid ones. It takes a folder or a URI. */
public final class BronzeToSilver {
    /** As it arrives: perhaps twice, out of order, or with nonsense in it. */
    record Event(long orderId, long revision, String status, long cents) {}

    record CleanOrder(long orderId, long revision, String status, long cents) {}

    record Payment(long orderId, long cents) {}

    private BronzeToSilver() {}

    public static void main(String[] arguments) {
        run(arguments.length > 0 ? arguments[0] : "lake", System.out);
    }

    static void run(String lake, PrintStream out) {
        DeltaTable bronze =
                DeltaTable.create(lake + "/bronze", Event.class).ifNotExists().run();
        DeltaTable silver = DeltaTable.create(lake + "/silver", CleanOrder.class)
                .property("delta.enableChangeDataFeed", "true")
                .ifNotExists()
                .run();
        DeltaTable paid = DeltaTable.at(lake + "/paid");

        for (List<Event> arrivals : List.of(
                List.of(new Event(1, 2, "PAID", 900), new Event(1, 1, "open", 900), new Event(2, 1, "Paid ", 250)),
                List.of(new Event(1, 1, "open", 900), new Event(2, 2, "refunded", 250), new Event(3, 1, "paid", -1)))) {
            bronze.append(arrivals);
            refine(bronze, silver);
            Sync.of(silver, paid)
                    .on("orderId")
                    .select("orderId, cents")
                    .where("status = 'paid'")
                    .run();
            try (Stream<Payment> rows = paid.snapshot().scan().stream(Payment.class)) {
                out.println("Paid: " + rows.map(Payment::orderId).sorted().toList());
            }
        }

        for (MaintenanceResult table : Maintenance.at(lake).run()) {
            if (table.failure() != null) {
                throw table.failure();
            }
        }
    }

    /** Merges the events that silver lacks, and stores how far it has read in the same commit. */
    static void refine(DeltaTable bronze, DeltaTable silver) {
        while (true) {
            long next = silver.snapshot().applicationVersion("bronze").orElse(0);
            Changes changes = bronze.changesFrom(next)
                    .where("_change_type = 'insert' AND cents >= 0")
                    .maxBytes(256 << 20);
            long end = changes.endVersion();
            if (end < next) {
                return;
            }
            try (Stream<Event> events = changes.stream(Event.class)) {
                silver.merge(events.map(BronzeToSilver::cleaned))
                        .on("orderId")
                        .sequenceBy("revision")
                        .whenMatchedUpdateAll()
                        .whenNotMatchedInsertAll()
                        .offsets(new OffsetRange("bronze", next, end + 1))
                        .run();
            }
        }
    }

    private static CleanOrder cleaned(Event event) {
        String status = event.status().strip().toLowerCase(Locale.ROOT);
        return new CleanOrder(event.orderId(), event.revision(), status, event.cents());
    }
}
