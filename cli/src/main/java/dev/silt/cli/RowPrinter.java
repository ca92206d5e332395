package dev.silt.cli;

import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.parquet.write.ParquetOptions;
import dev.silt.columnar.parquet.write.ParquetWriter;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.BatchSource;
import dev.silt.columnar.vector.Kind;
import dev.silt.columnar.vector.Vector;
import dev.silt.text.TextOutput;
import io.delta.kernel.types.StructType;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;

/** Writes a source's rows in one of the output formats. */
final class RowPrinter {
    private RowPrinter() {}

    static void print(
            BatchSource source, FileFormat format, boolean escapeFormulas, Destination out, Resources resources)
            throws IOException {
        if (format == FileFormat.PARQUET) {
            ParquetWriter.writeAll(source, out, ParquetOptions.defaults(), resources);
            return;
        }
        OutputStream text = compressing(out);
        switch (format) {
            case TABLE -> table(source, text);
            case CSV -> TextOutput.writeCsv(source, escapeFormulas, text, resources);
            default -> TextOutput.writeJsonLines(source, text, resources);
        }
        // Not closed after a failure, since the compression trailer would make partial output in a pipe look complete.
        text.close();
        out.finish();
    }

    /** Compresses as the name's extension says. Closing it leaves {@code out} open. */
    private static OutputStream compressing(Destination out) throws IOException {
        OutputStream kept = CloseShieldOutputStream.wrap(out);
        if (out.location().endsWith(".zst")) {
            return new ZstdOutputStreamNoFinalizer(kept);
        }
        return out.location().endsWith(".gz") ? new GZIPOutputStream(kept, 1 << 16) : kept;
    }

    private static void table(BatchSource source, OutputStream out) {
        StructType schema = source.schema();
        boolean[] numeric = new boolean[schema.length()];
        for (int i = 0; i < numeric.length; i++) {
            numeric[i] = switch (Kind.of(schema.at(i).getDataType())) {
                case BYTE, SHORT, INT, LONG, FLOAT, DOUBLE, DECIMAL, WIDE_DECIMAL -> true;
                default -> false;
            };
        }
        Grid grid = new Grid(schema.fieldNames(), numeric, text -> {
            try {
                out.write(text.getBytes(StandardCharsets.UTF_8));
            } catch (IOException e) {
                throw StorageException.of("write the rows", e);
            }
        });
        for (Batch batch = source.next(); batch != null; batch = source.next()) {
            for (int row = 0; row < batch.size(); row++) {
                List<String> cells = new ArrayList<>(numeric.length);
                for (Vector column : batch.columns()) {
                    cells.add(column.isNull(row) ? "NULL" : TextOutput.text(column, row));
                }
                grid.add(cells);
            }
        }
        grid.flush();
    }
}
