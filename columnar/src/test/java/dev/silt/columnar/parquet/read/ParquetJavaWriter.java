package dev.silt.columnar.parquet.read;

import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.ListVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.StructVector;
import dev.silt.columnar.vector.Values;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.PrimitiveType;

/** Writes files with parquet-java, in any of the forms that a Delta type can take there. */
public final class ParquetJavaWriter {
    private ParquetJavaWriter() {}

    /** Writes one row for each filler, with a schema given as the text of its fields. */
    public static Path write(
            Path path, String fields, Consumer<ExampleParquetWriter.Builder> settings, List<Consumer<Group>> rows)
            throws IOException {
        MessageType message = MessageTypeParser.parseMessageType("message m { " + fields + " }");
        ExampleParquetWriter.Builder builder = ExampleParquetWriter.builder(new LocalOutputFile(path))
                .withConf(new PlainParquetConfiguration())
                .withCodecFactory(new TestCodecs())
                .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
                .withType(message);
        settings.accept(builder);
        try (ParquetWriter<Group> writer = builder.build()) {
            for (Consumer<Group> filler : rows) {
                Group row = new SimpleGroup(message);
                filler.accept(row);
                writer.write(row);
            }
        }
        return path;
    }

    /** Writes batches with these settings, and stored forms picked at random. */
    public static Path write(
            Path path,
            StructType schema,
            List<Batch> batches,
            Random random,
            Consumer<ExampleParquetWriter.Builder> settings)
            throws IOException {
        List<Consumer<Group>> rows = new ArrayList<>();
        for (Batch batch : batches) {
            for (int i = 0; i < batch.size(); i++) {
                int row = i;
                rows.add(group -> fill(group, batch.asStruct(), row));
            }
        }
        return write(path, fields(schema, random), settings, rows);
    }

    /** Writes batches with settings and stored forms picked at random. */
    static Path writeRandomly(Path path, StructType schema, List<Batch> batches, Random random) throws IOException {
        CompressionCodecName[] codecs = {
            CompressionCodecName.UNCOMPRESSED, CompressionCodecName.SNAPPY, CompressionCodecName.GZIP,
            CompressionCodecName.LZ4, CompressionCodecName.LZ4_RAW, CompressionCodecName.ZSTD
        };
        return write(
                path,
                schema,
                batches,
                random,
                builder -> builder.withWriterVersion(
                                random.nextBoolean() ? WriterVersion.PARQUET_1_0 : WriterVersion.PARQUET_2_0)
                        .withCompressionCodec(codecs[random.nextInt(codecs.length)])
                        .withDictionaryEncoding(random.nextBoolean())
                        .withDictionaryPageSize(64 << random.nextInt(12))
                        .withByteStreamSplitEncoding(random.nextBoolean())
                        .withPageRowCountLimit(8 << random.nextInt(8))
                        .withMinRowCountForPageSizeCheck(5)
                        .withRowGroupRowCountLimit(100 << random.nextInt(6))
                        .withPageWriteChecksumEnabled(random.nextBoolean())
                        .withBloomFilterEnabled(random.nextBoolean())
                        .withMaxBloomFilterBytes(1024)
                        .withColumnIndexTruncateLength(1 + random.nextInt(64))
                        .withStatisticsTruncateLength(1 + random.nextInt(64)));
    }

    private static String fields(StructType struct, Random random) {
        StringBuilder text = new StringBuilder();
        for (StructField field : struct.fields()) {
            text.append(field(field.getName(), field.getDataType(), field.isNullable(), random));
        }
        return text.toString();
    }

    private static String field(String name, DataType type, boolean nullable, Random random) {
        return (nullable ? " optional " : " required ") + declaration(name, type, random);
    }

    private static String declaration(String name, DataType type, Random random) {
        return switch (Kind.of(type)) {
            case BOOLEAN -> "boolean " + name + ";";
            case BYTE -> "int32 " + name + " (INTEGER(8,true));";
            case SHORT -> "int32 " + name + " (INTEGER(16,true));";
            case INT -> "int32 " + name + ";";
            case LONG -> "int64 " + name + ";";
            case FLOAT -> "float " + name + ";";
            case DOUBLE -> "double " + name + ";";
            case DATE -> "int32 " + name + " (DATE);";
            case TIMESTAMP ->
                random.nextBoolean() ? "int96 " + name + ";" : "int64 " + name + " (TIMESTAMP(MICROS,true));";
            case TIMESTAMP_NTZ -> "int64 " + name + " (TIMESTAMP(MICROS,false));";
            case STRING -> "binary " + name + " (STRING);";
            case BINARY -> "binary " + name + ";";
            case DECIMAL, WIDE_DECIMAL -> decimal(name, (DecimalType) type, random);
            case VARIANT -> throw new IllegalArgumentException("RandomData makes no variants");
            case STRUCT -> "group " + name + " {" + fields((StructType) type, random) + " }";
            case MAP ->
                "group " + name + " (MAP) { repeated " + declaration("key_value", ListVector.elementType(type), random)
                        + " }";
            case ARRAY -> {
                ArrayType array = (ArrayType) type;
                String repeated = !array.containsNull() && random.nextBoolean()
                        ? declaration("array", array.getElementType(), random)
                        : "group list {" + field("element", array.getElementType(), array.containsNull(), random)
                                + " }";
                yield "group " + name + " (LIST) { repeated " + repeated + " }";
            }
        };
    }

    private static String decimal(String name, DecimalType type, Random random) {
        int least = BigInteger.TEN.pow(type.getPrecision()).bitLength() / 8 + 1;
        List<String> forms =
                new ArrayList<>(List.of("binary", "fixed_len_byte_array(" + least + ")", "fixed_len_byte_array(16)"));
        if (type.getPrecision() <= 18) {
            forms.add(type.getPrecision() <= 9 ? "int32" : "int64");
        }
        return forms.get(random.nextInt(forms.size())) + " " + name + " (DECIMAL(" + type.getPrecision() + ","
                + type.getScale() + "));";
    }

    private static void fill(Group group, StructVector struct, int row) {
        for (int field = 0; field < struct.fields().size(); field++) {
            add(group, field, struct.field(field), row);
        }
    }

    private static void add(Group group, int field, Vector vector, int row) {
        if (vector.isNull(row)) {
            return;
        }
        if (vector instanceof StructVector struct) {
            fill(group.addGroup(field), struct, row);
        } else if (vector instanceof ListVector list) {
            Group outer = group.addGroup(field);
            boolean wrapped = outer.getType().getFieldName(0).equals("list");
            for (int i = list.offsets()[row]; i < list.offsets()[row + 1]; i++) {
                add(wrapped ? outer.addGroup(0) : outer, 0, list.elements(), i);
            }
        } else {
            addPrimitive(group, field, vector, row);
        }
    }

    private static void addPrimitive(Group group, int field, Vector vector, int row) {
        PrimitiveType stored = group.getType().getType(field).asPrimitiveType();
        long bits = vector instanceof LongVector longs ? longs.getLong(row) : 0;
        switch (stored.getPrimitiveTypeName()) {
            case BOOLEAN -> group.add(field, bits != 0);
            case INT32 -> group.add(field, (int) bits);
            case INT64 -> group.add(field, bits);
            case FLOAT -> group.add(field, (float) Double.longBitsToDouble(bits));
            case DOUBLE -> group.add(field, Double.longBitsToDouble(bits));
            case INT96 -> group.add(field, int96(bits));
            case BINARY, FIXED_LEN_BYTE_ARRAY ->
                group.add(field, Binary.fromConstantByteArray(bytes(vector, row, stored.getTypeLength())));
        }
    }

    static Binary int96(long micros) {
        long day = 86_400_000_000L;
        return Binary.fromConstantByteArray(ByteBuffer.allocate(12)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(Math.floorMod(micros, day) * 1000)
                .putInt((int) (Math.floorDiv(micros, day) + 2_440_588))
                .array());
    }

    private static byte[] bytes(Vector vector, int row, int width) {
        if (!(vector.get(row) instanceof BigDecimal decimal)) {
            return Values.toBytes(vector.type(), vector.get(row));
        }
        byte[] wide = Values.toBytes(vector.type(), decimal);
        return width == 0 ? decimal.unscaledValue().toByteArray() : Arrays.copyOfRange(wide, 16 - width, 16);
    }
}
