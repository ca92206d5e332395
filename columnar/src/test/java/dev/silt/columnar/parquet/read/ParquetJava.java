package dev.silt.columnar.parquet.read;

import dev.silt.columnar.testing.Rows;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.Values;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.JulianFields;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;

/** Reads a file with parquet-java, and gives its rows in the form of {@link Rows}. */
final class ParquetJava {
    private ParquetJava() {}

    static List<Object> read(Path path, StructType schema) throws IOException {
        List<Object> rows = new ArrayList<>();
        try (ParquetFileReader reader = new ParquetFileReader(
                new org.apache.parquet.io.LocalInputFile(path),
                org.apache.parquet.ParquetReadOptions.builder(new org.apache.parquet.conf.PlainParquetConfiguration())
                        .withCodecFactory(new TestCodecs())
                        .usePageChecksumVerification()
                        .build())) {
            MessageType message = reader.getFileMetaData().getSchema();
            for (PageReadStore pages = reader.readNextRowGroup(); pages != null; pages = reader.readNextRowGroup()) {
                RecordReader<Group> records = new ColumnIOFactory()
                        .getColumnIO(message)
                        .getRecordReader(pages, new GroupRecordConverter(message));
                for (long row = 0; row < pages.getRowCount(); row++) {
                    rows.add(Rows.comparable(struct(records.read(), schema)));
                }
            }
        }
        return rows;
    }

    private static Map<String, Object> struct(Group group, StructType type) {
        Map<String, Object> fields = new LinkedHashMap<>();
        for (int i = 0; i < type.length(); i++) {
            fields.put(type.at(i).getName(), field(group, i, type.at(i).getDataType()));
        }
        return fields;
    }

    private static Object field(Group group, int field, DataType type) {
        if (group.getType().getType(field).isRepetition(Type.Repetition.REPEATED)) {
            return repeated(group, field, index -> value(group, field, index, ListVector.elementType(type)));
        }
        return group.getFieldRepetitionCount(field) == 0 ? null : value(group, field, 0, type);
    }

    private static List<Object> repeated(Group group, int field, IntFunction<Object> value) {
        return IntStream.range(0, group.getFieldRepetitionCount(field))
                .mapToObj(value)
                .toList();
    }

    private static Object value(Group group, int field, int index, DataType type) {
        Type stored = group.getType().getType(field);
        if (stored.isPrimitive()) {
            return primitive(group, field, index, stored.asPrimitiveType(), type);
        }
        Group inner = group.getGroup(field, index);
        if (type instanceof MapType map) {
            Map<Object, Object> entries = new LinkedHashMap<>();
            for (int i = 0; i < inner.getFieldRepetitionCount(0); i++) {
                Group entry = inner.getGroup(0, i);
                entries.put(field(entry, 0, map.getKeyType()), field(entry, 1, map.getValueType()));
            }
            return entries;
        }
        if (type instanceof ArrayType array) {
            boolean wrapped = inner.getType().getType(0) instanceof GroupType wrapper
                    && Set.of("list", "bag").contains(wrapper.getName());
            return wrapped
                    ? repeated(inner, 0, i -> field(inner.getGroup(0, i), 0, array.getElementType()))
                    : field(inner, 0, type);
        }
        return struct(inner, (StructType) type);
    }

    private static Object primitive(Group group, int field, int index, PrimitiveType stored, DataType type) {
        LogicalTypeAnnotation logical = stored.getLogicalTypeAnnotation();
        boolean unsigned = logical instanceof IntLogicalTypeAnnotation integer && !integer.isSigned();
        return switch (stored.getPrimitiveTypeName()) {
            case BOOLEAN -> group.getBoolean(field, index);
            case FLOAT -> group.getFloat(field, index);
            case DOUBLE -> group.getDouble(field, index);
            case INT32 -> {
                int value = group.getInteger(field, index);
                yield Values.fromLong(type, unsigned ? Integer.toUnsignedLong(value) : value);
            }
            case INT64 -> {
                long value = group.getLong(field, index);
                if (logical instanceof TimestampLogicalTypeAnnotation timestamp) {
                    Instant instant = Instant.EPOCH.plus(
                            value, ChronoUnit.valueOf(timestamp.getUnit().name()));
                    yield Values.fromLong(type, Values.micros(instant));
                }
                yield unsigned ? new BigDecimal(Long.toUnsignedString(value)) : Values.fromLong(type, value);
            }
            case INT96 -> {
                ByteBuffer bytes = group.getInt96(field, index).toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
                long nanos = bytes.getLong();
                yield LocalDate.EPOCH
                        .with(JulianFields.JULIAN_DAY, bytes.getInt())
                        .atStartOfDay()
                        .toInstant(ZoneOffset.UTC)
                        .plus(nanos / 1000, ChronoUnit.MICROS);
            }
            case BINARY, FIXED_LEN_BYTE_ARRAY -> {
                byte[] bytes = group.getBinary(field, index).getBytes();
                yield Values.fromBytes(type, bytes, 0, bytes.length);
            }
        };
    }
}
