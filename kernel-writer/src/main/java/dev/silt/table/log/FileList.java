package dev.silt.table.log;

import dev.silt.columnar.sort.StoredBlocks;
import dev.silt.table.model.DataFile;
import dev.silt.table.model.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A list of data files that takes a bounded part of the heap. Files past that bound go to a spill file and are decoded
 * a block at a time, so the list is fast only when read in order. It is not thread-safe.
 */
public final class FileList extends AbstractList<DataFile> implements AutoCloseable {
    /** The heap that the files of one list, or those that a table's handle keeps between operations, may take. */
    public static final long MOST_HELD_BYTES = Runtime.getRuntime().maxMemory() / 16;

    private static final int FILE_BYTES = 200;
    private static final int MAP_ENTRY_BYTES = 120;
    private static final long BLOCK_BYTES = 512 << 10;

    private final StoredBlocks spilled;
    private final long memory;

    /** From the list's end to its start. */
    private final List<Part> parts = new ArrayList<>();

    private long heldBytes;
    private int size;
    private long fileBytes;
    private int openPart = -1;
    private List<DataFile> openFiles = List.of();

    /** Files that are either held or in a block. {@code after} is the number of files that follow them. */
    private record Part(@Nullable List<DataFile> held, int block, int after) {}

    /** An empty list, which asks for the folder only once it needs a spill file. */
    public FileList(Supplier<Path> spillFolder) {
        this(MOST_HELD_BYTES, spillFolder);
    }

    FileList(long memory, Supplier<Path> spillFolder) {
        this.memory = memory;
        this.spilled = new StoredBlocks(0, spillFolder);
    }

    /** An empty list that never spills, and so need not be closed. */
    public static FileList inMemory() {
        return new FileList(Long.MAX_VALUE, () -> Path.of(""));
    }

    /** Estimates the heap that a file's object takes. */
    public static long heapBytes(DataFile file) {
        String statistics = file.statistics();
        return FILE_BYTES
                + file.path().length()
                + (statistics == null ? 0L : statistics.length())
                + (long) MAP_ENTRY_BYTES
                        * (file.partitionValues().size() + file.tags().size());
    }

    static long heapBytes(List<DataFile> files) {
        long bytes = 0;
        for (DataFile file : files) {
            bytes += heapBytes(file);
        }
        return bytes;
    }

    /** Puts files before all others. The caller must not change their list afterwards. */
    public void prepend(List<DataFile> files) {
        fileBytes += DataFile.totalSize(files);
        long bytes = heapBytes(files);
        if (heldBytes + bytes <= memory) {
            heldBytes += bytes;
            addPart(files, -1, files.size());
            return;
        }
        for (int to = files.size(), from = to; to > 0; to = from) {
            for (long blockBytes = 0; from > 0 && blockBytes < BLOCK_BYTES; ) {
                blockBytes += heapBytes(files.get(--from));
            }
            addPart(null, spilled.add(encode(files.subList(from, to))), to - from);
        }
    }

    @Override
    public DataFile get(int index) {
        int after = size - 1 - Objects.checkIndex(index, size);
        if (openPart < 0
                || after < parts.get(openPart).after
                || after >= parts.get(openPart).after + openFiles.size()) {
            open(after);
        }
        return openFiles.get(openFiles.size() - 1 - (after - parts.get(openPart).after));
    }

    @Override
    public int size() {
        return size;
    }

    /** The total size of the data files in storage. */
    public long bytes() {
        return fileBytes;
    }

    /** Passes on the files in order, in lists that each fit the heap. */
    public void forEachShare(Consumer<List<DataFile>> out) {
        List<DataFile> share = new ArrayList<>();
        long bytes = 0;
        for (DataFile file : this) {
            if (bytes > memory) {
                out.accept(share);
                share = new ArrayList<>();
                bytes = 0;
            }
            share.add(file);
            bytes += heapBytes(file);
        }
        out.accept(share);
    }

    /** Empties the list, and removes its spill file. It can be filled again. */
    @Override
    public void close() {
        parts.clear();
        heldBytes = 0;
        size = 0;
        fileBytes = 0;
        openPart = -1;
        openFiles = List.of();
        spilled.close();
    }

    /** Files as the JSON of their actions. */
    public static byte[] encode(List<DataFile> files) {
        return Json.write(files.stream().map(ActionFormatter::add).toList()).getBytes(StandardCharsets.UTF_8);
    }

    /** The reverse of {@link #encode}. */
    public static List<DataFile> decode(byte[] json) {
        List<DataFile> files = new ArrayList<>();
        try {
            for (Object add : (List<?>) Objects.requireNonNull(Json.read(json))) {
                files.add((DataFile) ActionParser.parse("add", add));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return files;
    }

    private void addPart(@Nullable List<DataFile> held, int block, int count) {
        if (count > 0) {
            parts.add(new Part(held, block, size));
            size = Math.addExact(size, count);
        }
    }

    /** Loads the part that holds the file which is followed by {@code after} others. */
    private void open(int after) {
        int low = 0;
        for (int high = parts.size() - 1; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (parts.get(middle).after <= after) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        Part part = parts.get(low);
        openFiles = part.held != null ? part.held : decode(spilled.get(part.block));
        openPart = low;
    }
}
