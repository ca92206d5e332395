package dev.silt.bench.trial;

import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructType;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.duckdb.DuckDBAppender;

/** Has DuckDB write a shape's batches as a Parquet file. */
final class DuckDbExport {
    private DuckDbExport() {}

    static void parquet(BatchSource source, Path file) {
        try (DuckDb duckDb = new DuckDb()) {
            duckDb.execute("SET memory_limit = '4GB'; SET temp_directory = " + DuckDb.quote(file + ".spill"));
            duckDb.execute("CREATE TABLE input " + columns(source.schema()));
            try (DuckDBAppender appender = duckDb.appender("input")) {
                for (Batch batch = source.next(); batch != null; batch = source.next()) {
                    for (int row = 0; row < batch.size(); row++) {
                        appendFields(appender.beginRow(), batch.asStruct(), row).endRow();
                    }
                }
            }
            duckDb.execute("COPY input TO " + DuckDb.quote(file) + " (FORMAT parquet)");
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String columns(StructType struct) {
        return struct.fields().stream()
                .map(field -> field.getName() + " " + typeName(field.getDataType()))
                .collect(Collectors.joining(", ", "(", ")"));
    }

    private static String typeName(DataType type) {
        return switch (Kind.of(type)) {
            case STRUCT -> "STRUCT" + columns((StructType) type);
            case ARRAY -> typeName(((ArrayType) type).getElementType()) + "[]";
            case MAP ->
                "MAP(" + typeName(((MapType) type).getKeyType()) + ", " + typeName(((MapType) type).getValueType())
                        + ")";
            case TIMESTAMP -> "TIMESTAMPTZ";
            default -> type.toString();
        };
    }

    private static DuckDBAppender appendFields(DuckDBAppender appender, StructVector struct, int row)
            throws SQLException {
        for (Vector field : struct.fields()) {
            if (field.isNull(row)) {
                appender.appendNull();
            } else if (field.type() instanceof DecimalType) {
                appender.append((BigDecimal) field.get(row));
            } else if (field instanceof LongVector longs) {
                appendLong(appender, longs, row);
            } else if (field instanceof BytesVector strings) {
                appender.append(strings.getString(row));
            } else if (field instanceof StructVector nested) {
                appendFields(appender.beginStruct(), nested, row).endStruct();
            } else if (field.kind() == Kind.MAP) {
                appender.append((Map<?, ?>) field.get(row));
            } else {
                appender.append((List<?>) field.get(row));
            }
        }
        return appender;
    }

    private static void appendLong(DuckDBAppender appender, LongVector vector, int row) throws SQLException {
        long value = vector.getLong(row);
        switch (vector.kind()) {
            case BOOLEAN -> appender.append(value != 0);
            case INT -> appender.append((int) value);
            case LONG -> appender.append(value);
            case FLOAT -> appender.append((float) vector.getDouble(row));
            case DOUBLE -> appender.append(vector.getDouble(row));
            case DATE -> appender.appendEpochDays((int) value);
            case TIMESTAMP -> appender.appendEpochMicros(value);
            default -> throw new IllegalArgumentException("No shape has a column of " + vector.type() + ".");
        }
    }
}
