package dev.silt.columnar.parquet.write;

import dev.silt.columnar.io.OutputFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;

/** An output file that keeps its bytes. */
final class MemoryFile implements OutputFile {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    volatile boolean finished;
    volatile boolean closed;

    @Override
    public String location() {
        return "memory";
    }

    @Override
    public void write(byte[] data, int offset, int length) {
        bytes.write(data, offset, length);
    }

    @Override
    public void finish() {
        finished = true;
    }

    @Override
    public void close() {
        closed = true;
    }

    long size() {
        return bytes.size();
    }

    /** The page bounds of the first column chunk. */
    ColumnIndex columnIndex() throws IOException {
        ColumnChunk chunk = footer().getRow_groups().get(0).getColumns().get(0);
        return Util.readColumnIndex(new ByteArrayInputStream(
                bytes.toByteArray(), (int) chunk.getColumn_index_offset(), chunk.getColumn_index_length()));
    }

    FileMetaData footer() throws IOException {
        byte[] all = bytes.toByteArray();
        int length = ByteBuffer.wrap(all).order(ByteOrder.LITTLE_ENDIAN).getInt(all.length - 8);
        return Util.readFileMetaData(new ByteArrayInputStream(all, all.length - 8 - length, length));
    }
}
