package dev.silt.columnar.parquet.read;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.compute.Bounds;
import dev.silt.columnar.compute.Order;
import dev.silt.columnar.parquet.encoding.DamagedDataException;
import dev.silt.columnar.parquet.encoding.PageBytes;
import dev.silt.columnar.parquet.schema.StoredType;
import dev.silt.columnar.parquet.schema.StoredType.Unit;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Values;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.StringType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Converts one column's Parquet statistics to {@link Bounds}, ignoring those that some writer is known to get wrong.
 */
final class StatisticsReader {
    // Before version 4, Arrow's C++ writer compared decimals as unsigned bytes.
    private static final Pattern OLD_ARROW = Pattern.compile("parquet-cpp(-arrow)? version [0-3]\\..*");

    private final Leaf leaf;
    private final boolean signedOrder;
    private final boolean typeOrder;
    private final boolean boundsMayOmitNaN;

    StatisticsReader(FileMetaData footer, Leaf leaf) {
        this.leaf = leaf;
        StoredType stored = leaf.stored();
        Type physical = stored.physical();
        String writer = Objects.requireNonNullElse(footer.getCreated_by(), "");
        boolean bytes = physical == Type.BYTE_ARRAY || physical == Type.FIXED_LEN_BYTE_ARRAY;
        boolean unreliable = physical == Type.INT96
                || leaf.calendar() != null
                || (bytes
                        && stored.type() instanceof DecimalType
                        && (physical == Type.BYTE_ARRAY
                                || OLD_ARROW.matcher(writer).matches()));
        int column = leaf.field().column();
        signedOrder = !unreliable && !bytes && stored.unit() != Unit.UNSIGNED;
        typeOrder = column < footer.getColumn_ordersSize()
                ? !unreliable && footer.getColumn_orders().get(column).isSetTYPE_ORDER()
                : signedOrder;
        // Silt writes no bounds where there is a NaN.
        boundsMayOmitNaN = Kind.of(stored.type()).isFloating() && !writer.startsWith("silt version ");
    }

    Bounds ofChunk(@Nullable Statistics statistics, long rows) {
        if (statistics == null) {
            return Bounds.UNKNOWN;
        }
        long nulls = statistics.isSetNull_count() ? statistics.getNull_count() : Bounds.UNKNOWN_COUNT;
        boolean noNaN = statistics.isSetNan_count() && statistics.getNan_count() == 0;
        if (typeOrder && statistics.isSetMin_value()) {
            return bounds(statistics.getMin_value(), statistics.getMax_value(), nulls, rows, noNaN);
        }
        // The deprecated min and max fields were computed with signed comparison, whatever the type.
        return signedOrder
                ? bounds(statistics.getMin(), statistics.getMax(), nulls, rows, noNaN)
                : bounds(null, null, nulls, rows, noNaN);
    }

    Bounds ofPage(ColumnIndex index, int page, long rows) {
        long nulls = page < index.getNull_countsSize() ? index.getNull_counts().get(page) : Bounds.UNKNOWN_COUNT;
        boolean noNaN =
                page < index.getNan_countsSize() && index.getNan_counts().get(page) == 0;
        if (index.getNull_pages().get(page)) {
            // Some writers flag a page that has no statistics this way too.
            return nulls == rows ? bounds(null, null, nulls, rows, noNaN) : Bounds.UNKNOWN;
        }
        return typeOrder
                ? bounds(
                        bytes(index.getMin_values().get(page)),
                        bytes(index.getMax_values().get(page)),
                        nulls,
                        rows,
                        noNaN)
                : bounds(null, null, nulls, rows, noNaN);
    }

    private Bounds bounds(byte @Nullable [] low, byte @Nullable [] high, long nulls, long rows, boolean noNaN) {
        Object min = value(low);
        Object max = value(high);
        boolean valid = min != null && max != null && Order.compareValues(leaf.type(), min, max) <= 0;
        return new Bounds(
                valid ? min : null,
                valid ? max : null,
                nulls < 0 || nulls > rows ? Bounds.UNKNOWN_COUNT : nulls,
                rows,
                boundsMayOmitNaN && !noNaN);
    }

    private @Nullable Object value(byte @Nullable [] bound) {
        if (bound == null) {
            return null;
        }
        StoredType stored = leaf.stored();
        if (stored.physical() == Type.BYTE_ARRAY) {
            Object value = Values.fromBytes(leaf.type(), bound, 0, bound.length);
            // Ignore a bound that was truncated inside a UTF-8 character, because decoding it changes its sort
            // position.
            return Arrays.equals(Values.toBytes(leaf.type(), value), bound) ? value : null;
        }
        if (bound.length != Math.max(1, stored.width()) || leaf.type() instanceof StringType) {
            return null;
        }
        try {
            Object value = leaf.widen(leaf.plain(PageBytes.copyOf(bound), 1)).get(0);
            boolean nan = value instanceof Number number && Double.isNaN(number.doubleValue());
            return nan ? null : value;
        } catch (DamagedDataException | SiltException outOfRange) {
            return null;
        }
    }

    private static byte[] bytes(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.duplicate().get(bytes);
        return bytes;
    }
}
