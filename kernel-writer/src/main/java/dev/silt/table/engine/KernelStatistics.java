package dev.silt.table.engine;

import dev.silt.columnar.compute.Bounds;
import dev.silt.columnar.parquet.write.WrittenFile;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Values;
import io.delta.kernel.expressions.Column;
import io.delta.kernel.expressions.Literal;
import io.delta.kernel.statistics.DataFileStatistics;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.StructType;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives Kernel the statistics of a file that was written for it. */
final class KernelStatistics {
    private KernelStatistics() {}

    /** The row count, and the null count and bounds of those of the columns that have them. */
    static DataFileStatistics of(WrittenFile file, StructType schema, List<Column> columns) {
        Map<Column, Literal> minimums = new HashMap<>();
        Map<Column, Literal> maximums = new HashMap<>();
        Map<Column, Long> nulls = new HashMap<>();
        for (Column column : columns) {
            Bounds bounds = file.columns().get(ColumnPath.of(column.getNames()));
            if (bounds == null) {
                continue;
            }
            nulls.put(column, bounds.nulls());
            DataType type = schema;
            for (String name : column.getNames()) {
                type = ((StructType) type).get(name).getDataType();
            }
            Literal min = literal(type, bounds.min());
            Literal max = literal(type, bounds.max());
            if (min != null && max != null) {
                minimums.put(column, min);
                maximums.put(column, max);
            }
        }
        return new DataFileStatistics(file.rows(), minimums, maximums, nulls, Optional.empty());
    }

    private static @Nullable Literal literal(DataType type, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        return switch (Kind.of(type)) {
            case BYTE -> Literal.ofByte((Byte) value);
            case SHORT -> Literal.ofShort((Short) value);
            case INT -> Literal.ofInt((Integer) value);
            case LONG -> Literal.ofLong((Long) value);
            case FLOAT -> Literal.ofFloat((Float) value);
            case DOUBLE -> Literal.ofDouble((Double) value);
            case DATE -> Literal.ofDate((int) Values.toLong(type, value));
            case TIMESTAMP -> Literal.ofTimestamp(Values.toLong(type, value));
            case TIMESTAMP_NTZ -> Literal.ofTimestampNtz(Values.toLong(type, value));
            case DECIMAL, WIDE_DECIMAL ->
                Literal.ofDecimal(
                        (BigDecimal) value, ((DecimalType) type).getPrecision(), ((DecimalType) type).getScale());
            case STRING -> Literal.ofString((String) value);
            case BOOLEAN, BINARY, VARIANT, STRUCT, ARRAY, MAP -> null;
        };
    }
}
