package dev.silt.table.dml;

/**
 * What a plan does to rows.
 *
 * @param copied unchanged rows that moved to a new file
 * @param updatedWithoutSource those of {@code updated} that no source row of a merge matched
 * @param filesRead the files in which rows were looked for
 */
public record RowCounts(
        long inserted,
        long updated,
        long deleted,
        long copied,
        long updatedWithoutSource,
        long deletedWithoutSource,
        int filesRead) {
    public static final RowCounts NONE = new RowCounts(0, 0, 0, 0, 0, 0, 0);
}
