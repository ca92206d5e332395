package dev.silt.columnar.io;

/** Where a file goes that is written only to learn its size or its bounds. */
public final class DiscardedFile implements OutputFile {
    @Override
    public String location() {
        return "a trial file";
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {}

    @Override
    public void finish() {}

    @Override
    public void close() {}
}
