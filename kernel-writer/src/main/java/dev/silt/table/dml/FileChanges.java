package dev.silt.table.dml;

import dev.silt.columnar.UnsupportedFeatureException;
import dev.silt.table.model.DataFile;
import dev.silt.table.scan.FileRows;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.RoaringBitmapWriter;

/** What an operation does to the rows of one file, by their positions. One thread at a time fills it in. */
final class FileChanges {
    final DataFile file;

    /** The rows that are deleted or updated. */
    final RoaringBitmap changed = new RoaringBitmap();

    /** The rows that are updated, grouped by the {@linkplain RowChange#parts part} that has their new values. */
    final Map<Integer, RoaringBitmap> updated = new HashMap<>();

    /** The source rows of a merge that match a row here. */
    final RoaringBitmap sourceRows = new RoaringBitmap();

    /** Those of them that delete their match, if the merge is sequenced. */
    final RoaringBitmap deletingSourceRows = new RoaringBitmap();

    /** The rows of this file that a source row matches. It is filled only for WHEN NOT MATCHED BY SOURCE clauses. */
    final RoaringBitmap withSource = new RoaringBitmap();

    /** The number of live rows if all are deleted, in which case their positions are not recorded; otherwise -1. */
    long wholeFileRows = -1;

    long updatedWithoutSource;
    long deletedWithoutSource;

    FileChanges(DataFile file) {
        this.file = file;
    }

    static List<DataFile> files(List<FileChanges> all) {
        return all.stream().map(changes -> changes.file).toList();
    }

    /** A lookup from scanned rows to the changes of their file. */
    static Function<FileRows, FileChanges> byFile(List<FileChanges> all) {
        IdentityHashMap<DataFile, FileChanges> byFile = new IdentityHashMap<>();
        all.forEach(changes -> byFile.put(changes.file, changes));
        return rows -> Objects.requireNonNull(byFile.get(rows.file()));
    }

    /** Records a delete. Returns false if the row was already deleted or updated. */
    boolean delete(long position) {
        return changed.checkedAdd(narrow(position));
    }

    /** Deletes every row of a batch, which must not be empty. */
    void deleteAll(FileRows rows) {
        int size = rows.batch().size();
        int[] offsets = rows.offsets();
        narrow(rows.position(size - 1));
        if (offsets == null) {
            changed.add(rows.firstPosition(), rows.firstPosition() + size);
            return;
        }
        RoaringBitmapWriter<RoaringBitmap> writer =
                RoaringBitmapWriter.writer().constantMemory().get();
        writer.addMany(offsets);
        changed.or(RoaringBitmap.addOffset(writer.get(), rows.firstPosition()));
    }

    /** Records an update. Returns false if the row was already deleted or updated. */
    boolean update(long position, int part) {
        updated.computeIfAbsent(part, unused -> new RoaringBitmap()).add(narrow(position));
        return delete(position);
    }

    boolean changesRows() {
        return wholeFileRows >= 0 || !changed.isEmpty();
    }

    long rowsUpdated() {
        return updated.values().stream()
                .mapToLong(RoaringBitmap::getLongCardinality)
                .sum();
    }

    long rowsDeleted() {
        return wholeFileRows >= 0 ? wholeFileRows : changed.getLongCardinality() - rowsUpdated();
    }

    /** The numbers of the batch's rows whose positions are in a set. */
    static int[] rowsAt(RoaringBitmap positions, FileRows rows) {
        int size = rows.batch().size();
        long last = rows.position(size - 1);
        int first = (int) rows.firstPosition();
        int[] offsets = rows.offsets();
        if (offsets == null) {
            // Avoid BatchIterator, which skips positions in the RoaringBitmap version that Delta Kernel depends on.
            RoaringBitmap range = new RoaringBitmap();
            range.add(rows.firstPosition(), last + 1);
            int[] all = RoaringBitmap.and(positions, range).toArray();
            for (int i = 0; i < all.length; i++) {
                all[i] -= first;
            }
            return all;
        }
        int[] found = new int[(int) Math.min(size, positions.rangeCardinality(rows.position(0), last + 1))];
        int count = 0;
        PeekableIntIterator next = positions.getIntIterator();
        next.advanceIfNeeded((int) rows.position(0));
        for (int row = 0; next.hasNext() && Integer.toUnsignedLong(next.peekNext()) <= last; ) {
            int offset = next.next() - first;
            while (offsets[row] < offset) {
                row++;
            }
            if (offsets[row] == offset) {
                found[count++] = row;
            }
        }
        return count == found.length ? found : Arrays.copyOf(found, count);
    }

    int narrow(long position) {
        if (position >>> Integer.SIZE != 0) {
            throw new UnsupportedFeatureException(
                    file.path() + " has more than 4,294,967,296 rows, which is more than Silt can change in one file.");
        }
        return (int) position;
    }
}
