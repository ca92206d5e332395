package dev.silt.columnar.jdbc;

import dev.silt.columnar.Limits;
import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.columnar.rows.ForeignTypes;
import dev.silt.columnar.rows.InputSchemas;
import dev.silt.columnar.rows.RecordInput;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.ShortType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.Blob;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One column of a JDBC result. Dates and times are fetched as {@code java.time} values, so that the JVM's time zone
 * does not affect them.
 *
 * @param type null if JDBC's metadata does not give it, as for an array. It is then inferred from the values.
 */
record JdbcColumn(String label, @Nullable DataType type, Getter getter) {
    private static final DecimalType UNSIGNED_LONG = new DecimalType(20, 0);

    /** The scale that Oracle reports for a NUMBER without a fixed scale. */
    private static final int FLOATING_SCALE = -127;

    /** Fetches the value of a column in the current row. */
    interface Getter {
        @Nullable
        Object get(ResultSet result, int index) throws SQLException;
    }

    StructField field() {
        return type == null ? InputSchemas.untyped(label) : new StructField(label, type, true);
    }

    static JdbcColumn of(ResultSetMetaData metadata, int index) throws SQLException {
        String label = metadata.getColumnLabel(index);
        int sqlType = sqlType(metadata.getColumnType(index), metadata.getColumnTypeName(index));
        return switch (sqlType) {
            case Types.CHAR,
                    Types.VARCHAR,
                    Types.LONGVARCHAR,
                    Types.CLOB,
                    Types.NCHAR,
                    Types.NVARCHAR,
                    Types.LONGNVARCHAR,
                    Types.NCLOB,
                    Types.SQLXML,
                    Types.TIME_WITH_TIMEZONE -> new JdbcColumn(label, StringType.STRING, ResultSet::getString);
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
                new JdbcColumn(label, BinaryType.BINARY, ResultSet::getBytes);
            case Types.DATE -> time(label, DateType.DATE, LocalDate.class);
            case Types.TIME -> time(label, StringType.STRING, LocalTime.class);
            case Types.TIMESTAMP -> time(label, TimestampNTZType.TIMESTAMP_NTZ, LocalDateTime.class);
            case Types.TIMESTAMP_WITH_TIMEZONE -> time(label, TimestampType.TIMESTAMP, OffsetDateTime.class);
            case Types.STRUCT ->
                throw new UnsupportedFeatureException("Column \"" + label + "\" of the result is a struct, whose field"
                        + " names JDBC does not tell. Select its fields as columns, or cast it to text.");
            default -> {
                DataType number = number(sqlType, metadata, index);
                yield new JdbcColumn(label, number, number == null ? JdbcColumn::other : ResultSet::getObject);
            }
        };
    }

    /** Corrects the reported type: PostgreSQL reports its zoned times as unzoned, and H2 its UUIDs as bytes. */
    private static int sqlType(int reported, @Nullable String name) {
        return switch (String.valueOf(name).toLowerCase(Locale.ROOT)) {
            case "timestamptz", "datetimeoffset" -> Types.TIMESTAMP_WITH_TIMEZONE;
            case "timetz", "uuid", "json", "jsonb" -> Types.VARCHAR;
            default -> reported;
        };
    }

    private static JdbcColumn time(String label, DataType type, Class<?> javaType) {
        return new JdbcColumn(label, type, (result, index) -> result.getObject(index, javaType));
    }

    private static @Nullable DataType number(int sqlType, ResultSetMetaData metadata, int index) throws SQLException {
        return switch (sqlType) {
            case Types.BOOLEAN -> BooleanType.BOOLEAN;
            case Types.BIT -> metadata.getPrecision(index) <= 1 ? BooleanType.BOOLEAN : null;
            case Types.TINYINT -> metadata.isSigned(index) ? ByteType.BYTE : ShortType.SHORT;
            case Types.SMALLINT -> metadata.isSigned(index) ? ShortType.SHORT : IntegerType.INTEGER;
            case Types.INTEGER -> metadata.isSigned(index) ? IntegerType.INTEGER : LongType.LONG;
            case Types.BIGINT ->
                metadata.isSigned(index) || isOf(Long.class, metadata, index) ? LongType.LONG : UNSIGNED_LONG;
            case Types.REAL, Types.FLOAT, Types.DOUBLE ->
                isOf(Float.class, metadata, index) ? FloatType.FLOAT : DoubleType.DOUBLE;
            case Types.NUMERIC, Types.DECIMAL ->
                ForeignTypes.decimal(
                        metadata.getScale(index) == FLOATING_SCALE ? 0 : metadata.getPrecision(index),
                        metadata.getScale(index));
            default -> isOf(BigInteger.class, metadata, index) ? ForeignTypes.decimal(Limits.DECIMAL_DIGITS, 0) : null;
        };
    }

    private static boolean isOf(Class<?> type, ResultSetMetaData metadata, int index) throws SQLException {
        return type.getName().equals(metadata.getColumnClassName(index));
    }

    /**
     * Fetches an array or a database-specific value. One that maps only to a driver's own class is fetched as a string.
     */
    private static @Nullable Object other(ResultSet result, int index) throws SQLException {
        Object value = result.getObject(index);
        if (value instanceof Array array) {
            return elements(array);
        }
        boolean isPlain = value == null
                || value instanceof Number
                || value instanceof Boolean
                || value instanceof byte[]
                || value instanceof Map
                || value instanceof Duration;
        return isPlain ? value : result.getString(index);
    }

    private static Object elements(Array array) throws SQLException {
        try {
            Object values = array.getArray();
            boolean local = sqlType(array.getBaseType(), array.getBaseTypeName()) == Types.TIMESTAMP;
            return values instanceof Object[] objects ? elements(objects, local) : values;
        } finally {
            array.free();
        }
    }

    private static List<@Nullable Object> elements(@Nullable Object[] values, boolean local) throws SQLException {
        List<@Nullable Object> plain = new ArrayList<>(values.length);
        for (Object value : values) {
            if (value instanceof Array inner) {
                plain.add(elements(inner));
            } else if (value instanceof Object[] inner) {
                plain.add(elements(inner, local));
            } else if (value instanceof Timestamp time && local) {
                plain.add(time.toLocalDateTime());
            } else if (value instanceof Blob blob) {
                plain.add(blob.getBytes(1, Math.toIntExact(blob.length())));
            } else {
                // Store a driver's own object as text, rather than mistaking it for a bean.
                plain.add(value != null && RecordInput.takes(value) ? value.toString() : value);
            }
        }
        return plain;
    }
}
