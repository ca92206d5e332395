package dev.silt.text;

import dev.silt.columnar.SiltException;
import dev.silt.columnar.memory.MemoryBudget;
import dev.silt.columnar.task.Resources;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the chunks of input that cannot be read twice: the first few in memory, and the rest in a temporary file. */
final class ChunkSpool implements AutoCloseable {
    private final Resources resources;
    private final MemoryBudget.Reservation memory;
    private final List<Entry> entries = new ArrayList<>();
    private @Nullable FileChannel file;

    /** A chunk, without its text if that is {@code length} bytes in the file. */
    private record Entry(Chunk chunk, long position, int length) {}

    ChunkSpool(Resources resources) {
        this.resources = resources;
        this.memory = resources.budget().reserve();
    }

    void add(Chunk chunk) {
        long held = memory.bytes() + 2L * chunk.text().length();
        if (held <= resources.budget().total() / 8) {
            memory.resize(held);
            entries.add(new Entry(chunk, 0, 0));
            return;
        }
        ByteBuffer bytes = ByteBuffer.wrap(chunk.text().getBytes(StandardCharsets.UTF_8));
        try {
            if (file == null) {
                file = FileChannel.open(
                        Files.createTempFile(Files.createDirectories(resources.spillFolder()), "silt-", ".spool"),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
            }
            entries.add(new Entry(chunk.withText(""), file.position(), bytes.remaining()));
            while (bytes.hasRemaining()) {
                file.write(bytes);
            }
        } catch (IOException e) {
            throw SiltException.io("keep a copy of " + chunk.file() + " in " + resources.spillFolder(), e);
        }
    }

    Chunk get(int index) {
        Entry entry = entries.get(index);
        if (file == null || entry.length() == 0) {
            return entry.chunk();
        }
        ByteBuffer bytes = ByteBuffer.allocate(entry.length());
        try {
            while (bytes.hasRemaining()) {
                if (file.read(bytes, entry.position() + bytes.position()) < 0) {
                    throw new EOFException("it is cut short");
                }
            }
        } catch (IOException e) {
            throw SiltException.io("read the copy of " + entry.chunk().file() + " in " + resources.spillFolder(), e);
        }
        return entry.chunk().withText(new String(bytes.array(), StandardCharsets.UTF_8));
    }

    @Override
    public void close() {
        memory.close();
        entries.clear();
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw SiltException.io("remove a temporary file in " + resources.spillFolder(), e);
        }
    }
}
