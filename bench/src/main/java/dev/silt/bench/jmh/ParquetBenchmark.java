package dev.silt.bench.jmh;

import dev.silt.bench.shape.Shape;
import dev.silt.columnar.io.InputFile;
import dev.silt.columnar.io.OutputFile;
import dev.silt.columnar.parquet.read.ParquetReader;
import dev.silt.columnar.parquet.write.ParquetOptions;
import dev.silt.columnar.parquet.write.ParquetWriter;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import io.delta.kernel.types.StructType;
import java.io.ByteArrayOutputStream;
import java.util.List;
import org.apache.parquet.format.CompressionCodec;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.Blackhole;

/** Encodes and decodes one column, without compression. Between them the columns use each encoding. */
public class ParquetBenchmark extends InnerLoop {
    @Param({"iot.ts", "iot.device_id", "iot.humidity", "lineitem.l_partkey", "logs.message", "logs.attributes"})
    public String column = "";

    private List<Batch> batches = List.of();
    private byte[] encoded = {};

    @Setup
    public void setUp() {
        int dot = column.indexOf('.');
        Shape shape = Shape.named(column.substring(0, dot));
        String name = column.substring(dot + 1);
        StructType schema = new StructType(List.of(shape.schema().get(name)));
        batches = shape.batches(ROWS).stream()
                .map(batch -> Batch.of(schema, batch.column(name)))
                .toList();
        encoded = encode().toByteArray();
    }

    @Benchmark
    public ByteArrayOutputStream encode() {
        MemoryOutput file = new MemoryOutput(encoded.length);
        try (Resources resources = Resources.defaults()) {
            ParquetWriter.writeAll(
                    BatchSource.of(batches.get(0).schema(), batches),
                    file,
                    ParquetOptions.defaults().withCompression(CompressionCodec.UNCOMPRESSED, 0),
                    resources);
        }
        return file;
    }

    @Benchmark
    public void decode(Blackhole blackhole) {
        try (Resources resources = Resources.defaults();
                BatchSource reader = ParquetReader.open(new MemoryInput(encoded), resources)) {
            for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                blackhole.consume(batch);
            }
        }
    }

    private static final class MemoryOutput extends ByteArrayOutputStream implements OutputFile {
        MemoryOutput(int capacity) {
            super(capacity);
        }

        @Override
        public String location() {
            return "memory";
        }

        @Override
        public void finish() {}

        @Override
        public void close() {}
    }

    private record MemoryInput(byte[] bytes) implements InputFile {
        @Override
        public String location() {
            return "memory";
        }

        @Override
        public long length() {
            return bytes.length;
        }

        @Override
        public void read(long position, byte[] into, int offset, int length) {
            System.arraycopy(bytes, (int) position, into, offset, length);
        }

        @Override
        public void close() {}
    }
}
