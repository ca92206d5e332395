package dev.silt.compaction.health;

import java.util.List;

/**
 * The files of a table's largest partition as rectangles, whose sides are the files' minimum-to-maximum ranges on two
 * columns. The less they overlap, the more files a filter can skip.
 *
 * @param filesLeftOut the partition's files that have no rectangle, because they lack statistics or were not sampled
 */
public record RangeMap(String partition, Axis x, Axis y, List<Tile> tiles, long filesLeftOut) {

    /** A column, with its least and greatest value in the files drawn. */
    public record Axis(String column, String least, String greatest, double shareRead) {}

    /** A file's range on one column, as positions from 0 to 1 along the axis, and as the text of its bounds. */
    public record Span(double from, double to, String least, String greatest) {}

    /** One file, with its ranges on both axes. */
    public record Tile(String path, long bytes, Span x, Span y) {}
}
