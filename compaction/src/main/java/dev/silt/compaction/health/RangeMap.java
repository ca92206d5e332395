package dev.silt.compaction.health;

import java.util.List;

/**
 * The files of a table's largest partition as rectangles: their ranges on two columns.
 *
 * @param filesLeftOut those of the partition that lack a range, or are past the most that a map draws
 */
public record RangeMap(String partition, Axis x, Axis y, List<Tile> tiles, long filesLeftOut) {

    /** A column, with its least and greatest value in the files drawn. */
    public record Axis(String column, String least, String greatest, double shareRead) {}

    /** A file's range: from 0 to 1 along its axis, and as text. */
    public record Span(double from, double to, String least, String greatest) {}

    /** One file, with its ranges on both axes. */
    public record Tile(String path, long bytes, Span x, Span y) {}
}
