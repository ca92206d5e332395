package dev.silt.compaction.verify;

import dev.silt.columnar.compute.Bounds;
import dev.silt.table.commit.Commit;
import dev.silt.table.commit.Operation;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.scan.LogStatistics;
import java.util.ArrayList;
import java.util.List;

/** The live data files that the store lacks, and the commit that takes them out of the table. */
final class LostFiles implements Operation {
    private final List<DataFile> files = new ArrayList<>();
    private long rows;
    private long withoutRowCount;

    /** A file's live rows by its statistics, or {@link Bounds#UNKNOWN_COUNT}. */
    static long liveRows(DataFile file) {
        long stored = new LogStatistics(file).rows();
        return stored == Bounds.UNKNOWN_COUNT || file.deletionVector() == null
                ? stored
                : stored - file.deletionVector().cardinality();
    }

    void add(DataFile file) {
        files.add(file.withStatistics(null));
        long live = liveRows(file);
        if (live == Bounds.UNKNOWN_COUNT) {
            withoutRowCount++;
        } else {
            rows += live;
        }
    }

    long count() {
        return files.size();
    }

    long rows() {
        return rows;
    }

    long withoutRowCount() {
        return withoutRowCount;
    }

    /** Refuses to plan again after a conflict, since the files were found to be missing in one particular version. */
    @Override
    public boolean adaptTo(TableState winner) {
        return false;
    }

    /** Removes the files, in a commit whose operation is named FSCK as in other engines. */
    @Override
    public Commit plan(TableState base) {
        return Commit.on(base, "FSCK")
                .remove(files)
                .copiesNoRows()
                .metric("numRemovedFiles", files.size())
                .metric("numRemovedBytes", DataFile.totalSize(files))
                .metric("numDeletedRows", rows)
                .metric("numFilesWithoutRowCount", withoutRowCount);
    }
}
