package dev.silt.columnar.parquet.write;

import dev.silt.columnar.compute.ByteSink;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** Serialises Parquet's metadata structures in memory. */
final class Thrift {
    private Thrift() {}

    interface Writer<T> {
        void write(T structure, OutputStream out) throws IOException;
    }

    static <T> byte[] bytes(T structure, Writer<T> writer) {
        ByteSink out = new ByteSink();
        out.reserve(64);
        try {
            writer.write(structure, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }
}
