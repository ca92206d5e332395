package dev.silt.examples;

import dev.silt.arrow.ArrowInput;
import dev.silt.arrow.ArrowOutput;
import dev.silt.table.DeltaTable;
import dev.silt.table.Scan;
import java.io.IOException;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;

/**
 * DuckDB joins two tables and runs a window over the result, which Silt writes to a third. Run it with the folder that
 * holds the tables {@code orders} and {@code customers}, and with {@code --add-opens=java.base/java.nio=ALL-UNNAMED}.
 */
public final class DuckDbJoin {
    private static final String QUERY = """
            SELECT o.id, c.name, o.amount,
                   sum(o.amount) OVER (PARTITION BY c.id ORDER BY o.id) AS running_total
            FROM orders o JOIN customers c ON c.id = o.customer_id
            """;

    private DuckDbJoin() {}

    public static void main(String[] args) throws SQLException, IOException {
        Scan orders = DeltaTable.open(args[0] + "/orders").snapshot().scan().where("amount > 0");
        Scan customers =
                DeltaTable.open(args[0] + "/customers").snapshot().scan().select("id", "name");

        try (BufferAllocator allocator = new RootAllocator();
                ArrowArrayStream orderRows = export(orders, allocator);
                ArrowArrayStream customerRows = export(customers, allocator);
                DuckDBConnection duckDb = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement()) {
            duckDb.registerArrowStream("orders", orderRows);
            duckDb.registerArrowStream("customers", customerRows);
            try (DuckDBResultSet result = (DuckDBResultSet) statement.executeQuery(QUERY);
                    ArrowReader rows = (ArrowReader) result.arrowExportStream(allocator, 65_536)) {
                DeltaTable.at(args[0] + "/totals")
                        .write(ArrowInput.of(rows))
                        .overwrite()
                        .run();
            }
        }
    }

    /** DuckDB reads the stream once, and then closes the scan. */
    private static ArrowArrayStream export(Scan scan, BufferAllocator allocator) {
        ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator);
        Data.exportArrayStream(allocator, ArrowOutput.reader(scan.batches(), allocator), stream);
        return stream;
    }
}
