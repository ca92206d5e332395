package dev.silt.fuzz;

import dev.silt.columnar.compute.Bounds;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.parquet.read.BytesFile;
import dev.silt.columnar.parquet.read.ParquetFile;
import dev.silt.columnar.parquet.read.ParquetJavaWriter;
import dev.silt.columnar.parquet.read.ParquetReader;
import dev.silt.columnar.parquet.read.ReadFilter;
import dev.silt.columnar.parquet.read.ReadRequest;
import dev.silt.columnar.testing.RandomData;
import dev.silt.columnar.variant.Variant;
import dev.silt.columnar.vector.Batch;
import dev.silt.table.sql.Sql;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;

/** Files that parquet-java writes, in every encoding and codec that Silt reads. */
final class ParquetSamples {
    private static final int ROWS = 40;

    private static final List<String> TYPES = List.of(
            "BOOLEAN",
            "TINYINT",
            "INT",
            "BIGINT",
            "FLOAT",
            "DOUBLE",
            "DATE",
            "TIMESTAMP",
            "STRING",
            "BINARY",
            "DECIMAL(9,2)",
            "DECIMAL(30,5)",
            "ARRAY<ARRAY<INT>>",
            "MAP<STRING, STRUCT<a: ARRAY<STRING>, b: DOUBLE>>");

    private static final String SHREDDED_VARIANT = """
            optional group v {
              required binary metadata;
              optional binary value;
              optional group typed_value {
                required group a { optional binary value; optional int64 typed_value; }
              }
            }""";

    private final Path path;
    private final List<Sample> samples = new ArrayList<>();

    private ParquetSamples(Path folder) {
        path = folder.resolve("sample.parquet");
    }

    static List<Sample> all(Path folder) throws IOException {
        ParquetSamples files = new ParquetSamples(folder);
        for (String type : TYPES) {
            // Without compression, a mutation reaches the decoder of the values.
            for (WriterVersion version : WriterVersion.values()) {
                files.add(type, writer -> writer.withWriterVersion(version).withDictionaryEncoding(false));
            }
            files.add(type, writer -> writer.withDictionaryEncoding(true));
            files.add(type, writer -> writer.withDictionaryEncoding(false).withByteStreamSplitEncoding("key", true));
        }
        for (String codec : List.of("SNAPPY", "GZIP", "LZ4", "LZ4_RAW", "ZSTD")) {
            files.add("STRING", writer -> writer.withCompressionCodec(CompressionCodecName.valueOf(codec)));
        }
        files.addVariants();
        return files.samples;
    }

    private void add(String type, Consumer<ExampleParquetWriter.Builder> settings) throws IOException {
        RandomData data = new RandomData(samples.size());
        StructType schema = Sql.schema("key " + type);
        Batch rows = data.batch(schema, ROWS);
        ParquetJavaWriter.write(path, schema, List.of(rows), data.random(), writer -> {
            writer.withPageRowCountLimit(ROWS / 2)
                    .withMinRowCountForPageSizeCheck(1)
                    .withPageWriteChecksumEnabled(false)
                    .withBloomFilterEnabled(true)
                    .withMaxBloomFilterBytes(64);
            settings.accept(writer);
        });
        ReadFilter filter = new ReadFilter(
                type.contains("<")
                        ? Expressions.column("key").isNotNull()
                        : Expressions.column("key").equalTo(rows.column("key").get(ROWS - 1)),
                schema);
        addParts(type, new ReadRequest(schema, schema, filter, column -> Bounds.UNKNOWN, false));
    }

    private void addVariants() throws IOException {
        Variant value = Variant.parse("{\"a\": 1, \"b\": [1.5, \"text\", {\"c\": null}, 1e3, 12345678901234567890]}");
        Consumer<Group> whole = row -> row.addGroup("v")
                .append("metadata", Binary.fromConstantByteArray(value.metadata()))
                .append("value", Binary.fromConstantByteArray(value.value()));
        Consumer<Group> shredded = row -> row.addGroup("v")
                .append("metadata", Binary.fromConstantByteArray(value.metadata()))
                .addGroup("typed_value")
                .addGroup("a")
                .append("typed_value", 7L);
        Consumer<Group> encodedField = row -> row.addGroup("v")
                .append("metadata", Binary.fromConstantByteArray(value.metadata()))
                .addGroup("typed_value")
                .addGroup("a")
                .append("value", Binary.fromConstantByteArray(value.value()));
        ReadRequest request = ReadRequest.of(Sql.schema("v VARIANT"));
        ParquetJavaWriter.write(
                path,
                SHREDDED_VARIANT,
                writer -> writer.withDictionaryEncoding(false),
                List.of(whole, shredded, encodedField));
        addParts("shredded VARIANT", request);
        ParquetJavaWriter.write(
                path,
                "optional group v { required binary metadata; required binary value; }",
                writer -> writer.withDictionaryEncoding(false),
                List.of(whole));
        addParts("VARIANT", request);
    }

    /** Each file is read with the schema that it has now, and as a table would read it. */
    private void addParts(String name, ReadRequest request) throws IOException {
        List<Function<ParquetFile, ReadRequest>> requests =
                List.of(own -> ReadRequest.of(own.schema()), own -> request);
        samples.addAll(ParquetParts.of(
                name, Files.readAllBytes(path), file -> Oracle.runAll(requests, wanted -> read(file, wanted))));
    }

    private static void read(byte[] file, Function<ParquetFile, ReadRequest> request) {
        try (ParquetReader reader = ParquetReader.open(new BytesFile(file), request, Oracle.resources())) {
            Oracle.drain(reader);
        }
    }
}
