package dev.silt.columnar.io;

import java.io.IOException;

/** A file that is read by ranges, from any number of threads at once. */
public interface InputFile extends AutoCloseable {
    /** The name to use in messages. */
    String location();

    long length() throws IOException;

    /** Reads exactly {@code length} bytes, or throws {@link java.io.EOFException}. */
    void read(long position, byte[] into, int offset, int length) throws IOException;

    /** Returns whether reads are cheap, so that prefetching would not help. */
    default boolean isLocal() {
        return false;
    }

    @Override
    void close();
}
