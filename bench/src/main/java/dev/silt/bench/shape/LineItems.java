package dev.silt.bench.shape;

import dev.silt.columnar.vector.StructBuilder;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.TextPool;
import java.util.Iterator;

/** The first rows of TPC-H's lineitem, at the smallest whole scale that has enough of them. */
final class LineItems extends Generator {
    static final long ROWS_AT_SCALE_ONE = 6_001_215;
    private static final long TEXT_POOL_BYTES = 300 << 20;
    private static final DecimalType MONEY = new DecimalType(15, 2);
    private static final StructType SCHEMA = new StructType()
            .add("l_orderkey", LongType.LONG)
            .add("l_partkey", LongType.LONG)
            .add("l_suppkey", LongType.LONG)
            .add("l_linenumber", IntegerType.INTEGER)
            .add("l_quantity", MONEY)
            .add("l_extendedprice", MONEY)
            .add("l_discount", MONEY)
            .add("l_tax", MONEY)
            .add("l_returnflag", StringType.STRING)
            .add("l_linestatus", StringType.STRING)
            .add("l_shipdate", DateType.DATE)
            .add("l_commitdate", DateType.DATE)
            .add("l_receiptdate", DateType.DATE)
            .add("l_shipinstruct", StringType.STRING)
            .add("l_shipmode", StringType.STRING)
            .add("l_comment", StringType.STRING);

    private final Iterator<LineItem> items;

    LineItems(long rows) {
        super(SCHEMA, rows);
        double scale = (double) rows / ROWS_AT_SCALE_ONE;
        // The standard pool of comments takes seconds to make, so fewer rows draw on a smaller one.
        int poolBytes = (int) Math.max(1 << 16, TEXT_POOL_BYTES * Math.min(scale, 1));
        Distributions distributions = Distributions.getDefaultDistributions();
        items = new LineItemGenerator(
                        scale <= 1 ? 1 : Math.ceil(scale * 1.01),
                        1,
                        1,
                        distributions,
                        new TextPool(poolBytes, distributions))
                .iterator();
    }

    @Override
    void appendRow(long row, StructBuilder fields) {
        LineItem item = items.next();
        longs(fields, 0).append(item.getOrderKey());
        longs(fields, 1).append(item.getPartKey());
        longs(fields, 2).append(item.getSupplierKey());
        longs(fields, 3).append(item.getLineNumber());
        longs(fields, 4).append(item.getQuantity() * 100);
        longs(fields, 5).append(item.getExtendedPriceInCents());
        longs(fields, 6).append(item.getDiscountPercent());
        longs(fields, 7).append(item.getTaxPercent());
        strings(fields, 8).append(item.getReturnFlag());
        strings(fields, 9).append(item.getStatus());
        longs(fields, 10).append(item.getShipDate());
        longs(fields, 11).append(item.getCommitDate());
        longs(fields, 12).append(item.getReceiptDate());
        strings(fields, 13).append(item.getShipInstructions());
        strings(fields, 14).append(item.getShipMode());
        strings(fields, 15).append(item.getComment());
    }
}
