package dev.silt.bench.jmh;

import dev.silt.table.DeltaTable;
import dev.silt.table.WriteResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Appends the same rows to a local table in each of the forms in which a service may hold them. */
@Fork(
        value = 1,
        jvmArgsAppend = {"-XX:ActiveProcessorCount=1", "-Xms2g", "-Xmx2g", "--add-opens=java.base/java.nio=ALL-UNNAMED"
        })
@SuppressWarnings("NullAway.Init")
public class RowsBenchmark extends InnerLoop {
    @Param
    public RowForm form;

    private Path folder;
    private DeltaTable table;
    private RowForm.Append append;

    @Setup
    public void setUp() throws Exception {
        folder = Files.createTempDirectory("silt-rows");
        table = DeltaTable.at(folder.toString());
        append = form.prepare(ROWS);
    }

    @Benchmark
    public WriteResult append() throws Exception {
        return append.to(table);
    }

    @TearDown
    public void tearDown() throws IOException {
        PathUtils.deleteDirectory(folder);
    }
}
