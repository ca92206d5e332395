package dev.silt.examples;

import dev.silt.compaction.vacuum.Vacuum;
import dev.silt.table.DeltaTable;
import dev.silt.text.TextInput;
import dev.silt.zorder.ZOrder;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.LocalDate;

/** Replaces one day of sales, applies corrections and tidies up. It takes a table, a day and two CSV files. */
public final class NightlyLoad {
    private NightlyLoad() {}

    public static void main(String[] arguments) {
        run(arguments[0], LocalDate.parse(arguments[1]), Path.of(arguments[2]), Path.of(arguments[3]), System.out);
    }

    static void run(String location, LocalDate day, Path sales, Path corrections, PrintStream out) {
        DeltaTable table = DeltaTable.at(location);

        table.write(TextInput.of(sales))
                .schema("id BIGINT, day DATE, store STRING, amount DECIMAL(10, 2)")
                .partitionBy("day")
                .replaceWhere("day = ?", day)
                .run();

        table.merge(TextInput.of(corrections))
                .on("id", "day")
                .whenMatched("s.amount = 0")
                .delete()
                .whenMatched()
                .update("amount = s.amount")
                .run();

        ZOrder.of(table, "store", "id").where("day = ?", day).run();
        Vacuum.of(table).run();

        out.println(table.snapshot().scan().where("day = ?", day).count() + " sales on " + day);
    }
}
