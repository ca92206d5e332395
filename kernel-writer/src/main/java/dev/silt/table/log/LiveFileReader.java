package dev.silt.table.log;

import dev.silt.columnar.task.CurrentOperation;
import dev.silt.table.model.Action;
import dev.silt.table.model.DataFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One pass over the live files of a version, from the log to a {@link FileSink}. */
final class LiveFileReader {
    private static final long BYTES_AT_ONCE = 1 << 20;

    private final FileSink sink;
    private final boolean keepsAll;
    private final CheckpointPartitions partitions;
    private List<DataFile> waiting = new ArrayList<>();
    private long waitingBytes;
    private long files;
    private long bytes;

    /** All files so far, newest first, for as long as they are to be kept and fit the heap. */
    private @Nullable List<DataFile> all;

    private long takenFiles;
    private long takenBytes;

    /** With {@code keepsAll}, it skips no partition, and tries to make the list of all files too. */
    LiveFileReader(FileSink sink, boolean keepsAll) {
        this.sink = sink;
        this.keepsAll = keepsAll;
        partitions = keepsAll ? new CheckpointPartitions() : new CheckpointPartitions(sink.partitions(), sink::skipped);
        all = keepsAll ? new ArrayList<>() : null;
    }

    void read(KernelLog kernel, KernelLog.Segment segment) {
        sink.reset();
        try (Replay actions =
                kernel.replay(segment, ReplayScope.liveFiles(partitions, keepsAll || sink.needsStatistics()))) {
            for (Action action; (action = actions.next()) != null; ) {
                if (action instanceof DataFile file) {
                    take(file);
                }
            }
        }
        flush();
    }

    /** The number and total size of all live files, skipped ones included. */
    Summary.Totals totals() {
        Summary.Totals skipped = partitions.skipped();
        return new Summary.Totals(files + skipped.files(), bytes + skipped.bytes());
    }

    /** The average heap of the files that were passed on, if there were any and they had their statistics. */
    OptionalLong heapBytesPerFile() {
        return takenFiles == 0 || !(keepsAll || sink.needsStatistics())
                ? OptionalLong.empty()
                : OptionalLong.of(takenBytes / takenFiles);
    }

    boolean hasSkipped() {
        return partitions.skipped().files() > 0;
    }

    /** All live files, oldest first, or null if they were not kept. It can be called once. */
    @Nullable
    List<DataFile> takeAll() {
        if (all == null) {
            return null;
        }
        Collections.reverse(all);
        return Collections.unmodifiableList(all);
    }

    private void take(DataFile file) {
        files++;
        bytes += file.size();
        if (!partitions.isWanted(file.partitionValues())) {
            sink.skipped(file.partitionValues());
            return;
        }
        waiting.add(file);
        waitingBytes += FileList.heapBytes(file);
        if (waitingBytes >= BYTES_AT_ONCE) {
            CurrentOperation.checkCancelled();
            flush();
        }
    }

    private void flush() {

        takenFiles += waiting.size();
        takenBytes += waitingBytes;
        if (takenBytes > FileList.MOST_HELD_BYTES) {
            all = null;
        } else if (all != null) {
            all.addAll(waiting);
        }
        Collections.reverse(waiting);
        sink.accept(waiting);
        waiting = new ArrayList<>();
        waitingBytes = 0;
    }
}
