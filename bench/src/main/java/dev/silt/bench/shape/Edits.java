package dev.silt.bench.shape;

import java.util.List;

/**
 * How the jobs change a shape's table. The SQL means the same in every engine.
 *
 * @param key the column that is unique, on which an upsert matches
 * @param newKey an expression that turns a row's key into one that no row has
 * @param update the column that an upsert changes, as {@code expression AS column}
 * @param zOrderColumns the columns of a Z-order
 * @param inFewFiles a condition that few rows meet, so that most small files have none of them
 * @param inEveryFile a condition that some rows of every small file meet
 */
public record Edits(
        String key, String newKey, String update, List<String> zOrderColumns, String inFewFiles, String inEveryFile) {}
