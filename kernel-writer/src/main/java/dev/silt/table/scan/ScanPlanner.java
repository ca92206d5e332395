package dev.silt.table.scan;

import dev.silt.columnar.compute.Bounds;
import dev.silt.table.log.FileList;
import dev.silt.table.log.FileSink;
import dev.silt.table.log.LongHashTable;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Builds a {@link ScanPlan} by pruning files as the log is replayed, so that the whole list is never in memory. */
final class ScanPlanner implements FileSink {
    private static final int MOST_VERDICTS = 1 << 13;

    private final FilePruner pruner;
    private final FileList files;
    private final @Nullable ToLongFunction<DataFile> rowsByLog;
    private final Map<Map<String, @Nullable String>, Verdict> verdicts = new HashMap<>();
    private LongHashTable allPartitions = new LongHashTable(0);
    private LongHashTable keptPartitions = new LongHashTable(0);
    private long countedRows;
    private long allFiles;
    private long allBytes;

    private record Verdict(long partitionHash, boolean mightMatch) {}

    /**
     * Collects the files to open in {@code files}.
     *
     * @param rowsByLog only for a count: gives a file's matching rows from its statistics, so that it need not be
     *     opened, or {@link Bounds#UNKNOWN_COUNT}
     */
    ScanPlanner(FilePruner pruner, FileList files, @Nullable ToLongFunction<DataFile> rowsByLog) {
        this.pruner = pruner;
        this.files = files;
        this.rowsByLog = rowsByLog;
    }

    /** Plans for the live files of a version. */
    ScanPlan plan(TableState state) {
        try {
            state.read(this);
            return result();
        } catch (RuntimeException | Error e) {
            files.close();
            throw e;
        }
    }

    ScanPlan plan(List<DataFile> given) {
        accept(given);
        finish(given.size(), DataFile.totalSize(given));
        return result();
    }

    /** The rows of the files that a count need not open. */
    long countedRows() {
        return countedRows;
    }

    @Override
    public @Nullable Predicate<Map<String, @Nullable String>> partitions() {
        return pruner.partitions();
    }

    @Override
    public boolean needsStatistics() {
        return rowsByLog != null || pruner.usesStatistics();
    }

    @Override
    public void reset() {
        files.close();
        verdicts.clear();
        allPartitions = new LongHashTable(0);
        keptPartitions = new LongHashTable(0);
        countedRows = 0;
    }

    @Override
    public void accept(List<DataFile> some) {
        List<DataFile> kept = new ArrayList<>();
        for (DataFile file : some) {
            Verdict verdict = verdict(file);
            if (verdict.mightMatch && pruner.statisticsMightMatch(file)) {
                keptPartitions.add(verdict.partitionHash);
                long rows = rowsByLog == null ? Bounds.UNKNOWN_COUNT : rowsByLog.applyAsLong(file);
                if (rows == Bounds.UNKNOWN_COUNT) {
                    kept.add(file);
                } else {
                    countedRows += rows;
                }
            }
        }
        files.prepend(kept);
    }

    @Override
    public void skipped(Map<String, @Nullable String> partition) {
        allPartitions.add(LongHashTable.hash(partition));
    }

    @Override
    public void finish(long fileCount, long bytes) {
        allFiles = fileCount;
        allBytes = bytes;
    }

    private Verdict verdict(DataFile file) {
        Verdict verdict = verdicts.get(file.partitionValues());
        if (verdict == null) {
            verdict = new Verdict(LongHashTable.hash(file.partitionValues()), pruner.partitionMightMatch(file));
            allPartitions.add(verdict.partitionHash);
            if (verdicts.size() == MOST_VERDICTS) {
                verdicts.clear();
            }
            verdicts.put(file.partitionValues(), verdict);
        }
        return verdict;
    }

    private ScanPlan result() {
        return new ScanPlan(files, keptPartitions.size(), allPartitions.size(), allFiles, allBytes);
    }
}
