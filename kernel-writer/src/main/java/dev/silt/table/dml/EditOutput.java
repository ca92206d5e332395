package dev.silt.table.dml;

import dev.silt.table.model.DataFile;
import dev.silt.table.model.FileKey;
import java.util.List;

/**
 * The files that one edit wrote. After a conflict they can be reused if all the files that they came {@code from} are
 * still live and, if they hold inserts, the same source rows are still to be inserted.
 *
 * @param files new files, or an old one with a new deletion vector
 * @param changes the change data files that were written with them, which only non-deterministic rows have
 */
record EditOutput(
        List<DataFile> files, List<FileKey> from, long rowsCopied, boolean hasInserts, List<DataFile> changes) {
    /** An output whose {@code files} replace {@code old}. */
    static EditOutput replacing(List<DataFile> old, List<DataFile> files, long rowsCopied) {
        return new EditOutput(files, old.stream().map(DataFile::key).toList(), rowsCopied, false, List.of());
    }
}
