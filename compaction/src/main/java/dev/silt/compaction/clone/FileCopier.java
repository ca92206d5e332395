package dev.silt.compaction.clone;

import dev.silt.columnar.DamagedTableException;
import dev.silt.columnar.StorageException;
import dev.silt.columnar.io.InputFile;
import dev.silt.columnar.io.OutputFile;
import dev.silt.columnar.task.Resources;
import dev.silt.columnar.task.Workers;
import dev.silt.table.commit.Control;
import dev.silt.table.storage.FileInfo;
import dev.silt.table.storage.Storage;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Copies files from one store to another, several at once, in buffers that fit the memory budget. */
final class FileCopier {
    static final long UNKNOWN_SIZE = -1;
    private static final int LOCAL_BUFFER_BYTES = 1 << 20;
    private static final int REMOTE_BUFFER_BYTES = 8 << 20;

    /** Even on a local disk a copy spends most of its time waiting for fsync, so several run at once. */
    private static final int LEAST_AT_ONCE = 4;

    /** One file, with the size that the source's log gives it. */
    record Copy(String from, String to, long size) {}

    private final Storage source;
    private final Storage target;
    private final Resources resources;
    private final Control control;
    private final int bufferBytes;
    private final AtomicLong copiedBytes = new AtomicLong();

    FileCopier(Storage source, Storage target, Resources resources, Control control) {
        this.source = source;
        this.target = target;
        this.resources = resources;
        this.control = control;
        bufferBytes = source.requestsAtOnce() > 1 ? REMOTE_BUFFER_BYTES : LOCAL_BUFFER_BYTES;
    }

    /** Copies the files, each atomically, and returns the total number of bytes copied. */
    long copy(List<Copy> copies) {
        long planned =
                copies.stream().mapToLong(copy -> Math.max(0, copy.size())).sum();
        long atOnce = Math.min(
                Math.max(LEAST_AT_ONCE, Math.max(source.requestsAtOnce(), target.requestsAtOnce())),
                Math.max(1, resources.budget().total() / ((long) bufferBytes + target.writeBufferBytes())));
        Deque<Workers.Task<Copy>> running = new ArrayDeque<>();
        try {
            for (Copy copy : copies) {
                if (running.size() == atOnce) {
                    running.removeFirst().join();
                }
                running.addLast(resources.workers().offload(() -> copy(copy, planned)));
            }
            while (!running.isEmpty()) {
                running.removeFirst().join();
            }
        } finally {
            running.forEach(Workers.Task::discard);
        }
        return copiedBytes.get();
    }

    private Copy copy(Copy copy, long planned) {
        try {
            long size = size(copy);
            byte[] buffer = new byte[(int) Math.min(size, bufferBytes)];
            try (InputFile in = source.open(copy.from(), size);
                    OutputFile out = target.createAtomically(copy.to())) {
                for (long done = 0; done < size; done += buffer.length) {
                    resources.workers().checkCancelled();
                    int length = (int) Math.min(buffer.length, size - done);
                    in.read(done, buffer, 0, length);
                    out.write(buffer, 0, length);
                    control.reportBytes("copy files", Math.min(planned, copiedBytes.addAndGet(length)), planned);
                }
                out.finish();
            }
            return copy;
        } catch (IOException e) {
            throw StorageException.of("copy " + source.location(copy.from()) + " to " + target.location(), e);
        }
    }

    private long size(Copy copy) throws IOException {
        FileInfo file = source.status(copy.from());
        if (file == null) {
            throw new DamagedTableException(source.location(copy.from())
                    + " is missing. A vacuum deletes the files of versions from before the retention, so clone a later one."
                    + " If this is the latest, verify the table.");
        }
        if (copy.size() != UNKNOWN_SIZE && copy.size() != file.size()) {
            throw new DamagedTableException(source.location(copy.from()) + " has " + file.size()
                    + " bytes, but the log says " + copy.size() + ". Verify the table.");
        }
        return file.size();
    }
}
