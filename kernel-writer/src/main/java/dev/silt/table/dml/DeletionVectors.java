package dev.silt.table.dml;

import dev.silt.columnar.compute.Bounds;
import dev.silt.columnar.parquet.read.ParquetFile;
import dev.silt.table.commit.UncommittedFiles;
import dev.silt.table.deletes.DeletedRows;
import dev.silt.table.deletes.DeletionVectorWriter;
import dev.silt.table.model.DataFile;
import dev.silt.table.scan.LogStatistics;
import dev.silt.table.storage.Storage;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/** Deletes rows from data files by writing deletion vectors for them. Thread-safe. */
final class DeletionVectors {
    private final Storage storage;
    private final DeletionVectorWriter vectors;

    DeletionVectors(Storage storage, UncommittedFiles staged) {
        this.storage = storage;
        this.vectors = new DeletionVectorWriter(storage, staged::add);
    }

    /** The file with {@code positions} added to its deletion vector, or an empty list if that leaves no live row. */
    List<DataFile> without(DataFile file, RoaringBitmap positions) {
        DeletedRows before = DeletedRows.of(file, storage);
        RoaringBitmap all = before == null ? positions : before.plus(positions);
        long rows = new LogStatistics(file).rows();
        String statistics = file.statistics();
        if (statistics == null || rows == Bounds.UNKNOWN_COUNT) {
            try (ParquetFile parquet = FileRewriter.footer(file, storage)) {
                rows = parquet.rowCount();
            }
            statistics = "{\"numRecords\":" + rows + "}";
        }
        return all.getLongCardinality() >= rows
                ? List.of()
                : List.of(file.withDeletionVector(vectors.add(all), withLooseBounds(statistics)));
    }

    /** Makes the vectors durable. */
    void finish() {
        vectors.flush();
    }

    // Sets tightBounds to false. It edits the text, since parsing and rewriting the JSON would turn a bound of -0.0
    // into 0.0.
    private static String withLooseBounds(String statistics) {
        String flag = "\"tightBounds\":false";
        String rest = statistics.contains("\"tightBounds\"")
                ? statistics.replaceAll(
                        ",\\s*\"tightBounds\"\\s*:\\s*(true|false|null)|\"tightBounds\"\\s*:\\s*(true|false|null)\\s*,",
                        "")
                : statistics;
        return rest.substring(0, rest.lastIndexOf('}')) + "," + flag + "}";
    }
}
