package dev.silt.columnar.io;

/** An output file that discards its bytes, for trial writes that only measure a file's size or statistics. */
public final class DiscardingOutputFile implements OutputFile {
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
