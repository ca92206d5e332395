package dev.silt.columnar.io;

import java.io.IOException;

/** A file that is read by ranges, from any number of threads at once. */
public interface InputFile extends AutoCloseable {
    /** The name to use in messages. */
    String location();

    long length() throws IOException;

    /** Reads exactly {@code length} bytes, or throws {@link java.io.EOFException}. */
    void read(long position, byte[] into, int offset, int length) throws IOException;

    /** Whether a further read costs next to nothing, so that fetching bytes ahead of need would not pay. */
    default boolean isLocal() {
        return false;
    }

    @Override
    void close();
}
