package dev.silt.columnar.io;

import java.io.IOException;

/** A new file that is written front to back. Closing it before {@link #finish} leaves nothing behind. */
public interface OutputFile extends AutoCloseable {
    /** The name to use in messages. */
    String location();

    void write(byte[] bytes, int offset, int length) throws IOException;

    /** Sends what was written so far to the disk, so that {@link #finish} has less to wait for. Any thread may call it. */
    default void sync() throws IOException {}

    /** Makes the file complete and durable. */
    void finish() throws IOException;

    @Override
    void close();
}
