package dev.silt.table.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.columnar.io.OutputFile;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.LongVector;
import dev.silt.table.Internals;
import dev.silt.table.SiltContext;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.TableMetadata;
import dev.silt.table.storage.Storage;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SlowStoreTest {
    private static final int HEAP_MEGABYTES = 64;
    private static final int BATCH_ROWS = 1 << 15;
    private static final StructType SCHEMA = new StructType().add("noise", LongType.LONG);

    @Test
    void tenTimesTheHeapStreamsToASlowStore() throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx" + HEAP_MEGABYTES + "m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Program.class.getName())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

        assertThat(process.waitFor()).as(output).isZero();
        assertThat(Long.parseLong(output.lines().reduce("", (earlier, last) -> last)))
                .isGreaterThan((10L * HEAP_MEGABYTES) << 20);
    }

    /** Writes rows that do not compress, faster than the store takes them, and prints the bytes stored. */
    static final class Program {
        public static void main(String[] arguments) {
            SplittableRandom random = new SplittableRandom(1);
            Iterable<Batch> batches = () -> Stream.generate(() -> Batch.of(
                            SCHEMA,
                            LongVector.of(
                                    LongType.LONG, random.longs(BATCH_ROWS).toArray())))
                    .limit(((10L * HEAP_MEGABYTES) << 20) / Long.BYTES / BATCH_ROWS)
                    .iterator();
            Storage store = (Storage) Proxy.newProxyInstance(
                    Storage.class.getClassLoader(),
                    new Class<?>[] {Storage.class},
                    (proxy, method, parameters) -> method.isDefault()
                            ? InvocationHandler.invokeDefault(proxy, method, parameters)
                            : new SlowFile());
            WriteSpec spec = WriteSpec.of(TableMetadata.create(SCHEMA, List.of(), Map.of(), 0));
            try (Resources resources = Internals.resources(SiltContext.defaults(), () -> false)) {
                System.out.println(TableWriter.write(BatchSource.of(SCHEMA, batches), spec, store, resources).stream()
                        .mapToLong(DataFile::size)
                        .sum());
            }
        }

        private Program() {}
    }

    private static final class SlowFile implements OutputFile {
        @Override
        public String location() {
            return "a slow file";
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            LockSupport.parkNanos(3L * length);
        }

        @Override
        public void finish() {}

        @Override
        public void close() {}
    }
}
