package dev.silt.table.log;

import dev.silt.table.model.DataFile;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Receives the live files of a version from {@link TableState#read}, some thousands at a time. */
public interface FileSink {
    /**
     * A filter on partition values that is false only for files that the sink does not need, or null if it may need
     * all. The reader prunes with it, but may still pass on files that fail it.
     */
    default @Nullable Predicate<Map<String, @Nullable String>> partitions() {
        return null;
    }

    /** Whether the files must have their statistics, which are most of a checkpoint. */
    default boolean needsStatistics() {
        return true;
    }

    /**
     * Forgets all files so far. It is called before the first ones, and again if the log must be read anew, as when its
     * checkpoint proves damaged halfway.
     */
    void reset();

    /** Receives files that are older than all earlier ones. Within the list, the oldest is first. */
    void accept(List<DataFile> files);

    /** Called at least once for each partition whose live files are left out because of {@link #partitions}. */
    default void skipped(Map<String, @Nullable String> partition) {}

    /** Called after the last files, with the number and total size of all live files, skipped ones included. */
    default void finish(long allFiles, long allBytes) {}

    /** A sink made of its {@link #partitions}, {@link #reset} and {@link #accept}. */
    static FileSink of(
            @Nullable Predicate<Map<String, @Nullable String>> partitions,
            Runnable reset,
            Consumer<List<DataFile>> accept) {
        return new FileSink() {
            @Override
            public @Nullable Predicate<Map<String, @Nullable String>> partitions() {
                return partitions;
            }

            @Override
            public void reset() {
                reset.run();
            }

            @Override
            public void accept(List<DataFile> files) {
                accept.accept(files);
            }
        };
    }
}
