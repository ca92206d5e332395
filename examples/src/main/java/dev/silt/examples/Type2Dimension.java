package dev.silt.examples;

import dev.silt.table.DeltaTable;
import dev.silt.table.Snapshot;
import java.io.PrintStream;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps every city that each customer has lived in, with its dates. It takes a folder or a URI. */
public final class Type2Dimension {
    record Move(long customerId, String city, LocalDate on) {}

    /** It holds from {@code validFrom} until the day before {@code validTo}, which is null in the current row. */
    record Stay(
            long customerId,
            String city,
            LocalDate validFrom,
            @Nullable LocalDate validTo) {}

    private Type2Dimension() {}

    public static void main(String[] arguments) {
        run(arguments.length > 0 ? arguments[0] : "customers", System.out);
    }

    static void run(String location, PrintStream out) {
        DeltaTable customers = DeltaTable.create(location, Stay.class)
                .sortBy("customerId")
                .ifNotExists()
                .run();

        apply(customers, List.of(move(1, "Oslo", "2026-01-01"), move(2, "Lima", "2026-01-01")));
        apply(
                customers,
                List.of(move(1, "Rome", "2026-06-01"), move(1, "Bern", "2026-03-01"), move(2, "Lima", "2026-04-01")));

        try (Stream<Stay> all = customers.snapshot().scan().stream(Stay.class)) {
            all.sorted(Comparator.comparingLong(Stay::customerId).thenComparing(Stay::validFrom))
                    .forEach(stay -> out.println(
                            stay.customerId() + " " + stay.city() + " " + stay.validFrom() + " " + stay.validTo()));
        }
    }

    /** Closes the current row of each customer who has moved and adds the new ones, in one commit. */
    static void apply(DeltaTable customers, List<Move> moves) {
        Snapshot read = customers.snapshot();
        List<Long> ids = moves.stream().map(Move::customerId).toList();
        Map<Long, Stay> current = new HashMap<>();
        try (Stream<Stay> rows = read.scan().where("validTo IS NULL AND customerId IN (?)", ids).stream(Stay.class)) {
            rows.forEach(stay -> current.put(stay.customerId(), stay));
        }

        List<Stay> changed = new ArrayList<>();
        Map<Long, Stay> opened = new HashMap<>();
        for (Move move : moves.stream().sorted(Comparator.comparing(Move::on)).toList()) {
            long id = move.customerId();
            Stay last = opened.getOrDefault(id, current.get(id));
            if (last != null) {
                if (last.city().equals(move.city()) || !move.on().isAfter(last.validFrom())) {
                    continue;
                }
                changed.add(new Stay(id, last.city(), last.validFrom(), move.on()));
            }
            opened.put(id, new Stay(id, move.city(), move.on(), null));
        }
        changed.addAll(opened.values());

        customers
                .merge(changed)
                .on("customerId", "validFrom")
                .whenMatchedUpdateAll()
                .whenNotMatchedInsertAll()
                .derivedFrom(read)
                .run();
    }

    private static Move move(long customerId, String city, String on) {
        return new Move(customerId, city, LocalDate.parse(on));
    }
}
