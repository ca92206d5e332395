package dev.silt.table.dml;

import dev.silt.table.model.DataFile;
import dev.silt.table.model.FileKey;
import java.util.List;

/**
 * Files that an edit made. They are right as long as the files that they came {@code from} stay, and any inserts do.
 *
 * @param files new files, or an old one with a new deletion vector
 * @param changes the change files that were written with them, which are only those of rows that cannot be made again
 */
record Output(List<DataFile> files, List<FileKey> from, long rowsCopied, boolean hasInserts, List<DataFile> changes) {
    /** What takes the place of old files. */
    static Output replacing(List<DataFile> old, List<DataFile> files, long rowsCopied) {
        return new Output(files, old.stream().map(DataFile::key).toList(), rowsCopied, false, List.of());
    }
}
