package dev.silt.zorder;

import dev.silt.columnar.compute.Dictionary;
import java.util.Arrays;
import java.util.BitSet;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A Z-order curve whose upper levels are fitted to the data.
 *
 * <p>The space of ranks is split at quantiles, taking the columns in turn, into cells of equal numbers of rows. Each cell
 * becomes a file, so no file straddles a jump of the curve. Inside a cell, rows follow the Morton order of its box.
 */
final class Curve {
    private static final int RANK_BITS = 16;

    /**
     * Bits of a random tie-breaker. Rows that tie on a split's column are divided by the next two columns, and then by
     * it.
     */
    private static final int CHANCE_BITS = 15;

    /** The leading bits of Morton codes at which the sample shows how much of its box a cell fills. */
    private static final int PROBE_BITS = 8;

    private final int[][] sample;
    private final int cells;
    private final int depth;
    private final Morton morton;

    /** A complete binary tree with the root at 1. A leaf above the last level has splits that send every row left. */
    private final long[] thresholds;

    /** Each node's three columns, one after another. */
    private final int[] splitColumns;

    /** The cell at each node of the last level. */
    private final int[] leafCells;

    /** For each column and cell, the lowest rank in the sample, and the factor from ranks above it to coordinates. */
    private final int[][] lows;

    private final float[][] scales;
    private final SplittableRandom random = new SplittableRandom(0);

    /** Fits a curve to the ranks, by column and row, of a sample with at least one row for each cell. */
    Curve(int[][] sample, int cells) {
        this.sample = sample;
        this.cells = cells;
        this.depth = Integer.SIZE - Integer.numberOfLeadingZeros(cells - 1);
        this.morton = new Morton(sample.length);
        this.thresholds = new long[1 << depth];
        this.splitColumns = new int[3 << depth];
        this.leafCells = new int[1 << depth];
        this.lows = new int[sample.length][cells];
        this.scales = new float[sample.length][cells];
        Arrays.fill(thresholds, Long.MAX_VALUE);
        split(IntStream.range(0, sample[0].length).toArray(), 1, 0, cells, 0);
    }

    int cells() {
        return cells;
    }

    /** The cell of each row, given the ranks by column and row. */
    int[] cells(int[][] ranks) {
        int rows = ranks[0].length;
        int[] nodes = new int[rows];
        Arrays.fill(nodes, 1);
        for (int level = 0; level < depth; level++) {
            descend(ranks, nodes);
        }
        for (int row = 0; row < rows; row++) {
            nodes[row] = leafCells[nodes[row] - (1 << depth)];
        }
        return nodes;
    }

    /** Moves every row one level down. The first column of a split decides nearly all of them. */
    private void descend(int[][] ranks, int[] nodes) {
        for (int row = 0; row < nodes.length; row++) {
            int node = nodes[row];
            long margin = (thresholds[node] >>> (2 * RANK_BITS + CHANCE_BITS)) - ranks[splitColumns[3 * node]][row];
            nodes[row] = 2 * node + (int) ((margin == 0 ? tieMargin(ranks, row, node) : margin) >>> 63);
        }
    }

    private long tieMargin(int[][] ranks, int row, int node) {
        int salt = ranks[0][0] * 31 + ranks[0][ranks[0].length - 1];
        int chance = (int) (Dictionary.mix((long) (row + salt) << Short.SIZE | node) >>> (Long.SIZE - CHANCE_BITS));
        return thresholds[node]
                - key(
                        ranks[splitColumns[3 * node]][row],
                        ranks[splitColumns[3 * node + 1]][row],
                        ranks[splitColumns[3 * node + 2]][row],
                        chance);
    }

    /**
     * How many leading bits of the Morton code cut a cell's rows into about {@code stretches} runs. Correlated columns
     * leave most of a cell's box empty, and so need more bits.
     */
    int bitsFor(double stretches) {
        BitSet filled = new BitSet();
        for (long place : places(sample, cells(sample), PROBE_BITS)) {
            filled.set((int) place);
        }
        double growth = Math.log(Math.max(1.01, (double) filled.cardinality() / cells));
        return (int) Math.min(
                morton.bits() * sample.length, Math.ceil(PROBE_BITS * Math.log(Math.max(1, stretches)) / growth));
    }

    /** Each row's place on the curve: its cell, then the leading {@code bits} of its Morton code there. */
    long[] places(int[][] ranks, int[] rowCells, int bits) {
        long[] places = new long[rowCells.length];
        int[] coordinates = new int[rowCells.length];
        int highest = (1 << morton.bits()) - 1;
        for (int column = 0; column < ranks.length; column++) {
            int[] low = lows[column];
            float[] scale = scales[column];
            int[] columnRanks = ranks[column];
            for (int row = 0; row < coordinates.length; row++) {
                int cell = rowCells[row];
                coordinates[row] = Math.max(0, Math.min(highest, (int) ((columnRanks[row] - low[cell]) * scale[cell])));
            }
            morton.add(column, coordinates, places);
        }
        for (int row = 0; row < places.length; row++) {
            places[row] |= (long) rowCells[row] << (morton.bits() * ranks.length);
            places[row] >>>= morton.bits() * ranks.length - bits;
        }
        return places;
    }

    private static long key(int first, int second, int third, int chance) {
        return (((long) first << RANK_BITS | second) << RANK_BITS | third) << CHANCE_BITS | chance;
    }

    /** Divides the sample's rows at a node among {@code count} cells from {@code firstCell}. */
    private void split(int[] rows, int node, int firstCell, int count, int turn) {
        if (count == 1) {
            leafCells[(node << (depth - (Integer.SIZE - 1 - Integer.numberOfLeadingZeros(node)))) - (1 << depth)] =
                    firstCell;
            fitBox(rows, firstCell);
            return;
        }
        int[] columns = varyingColumns(rows, turn);
        System.arraycopy(columns, 0, splitColumns, 3 * node, 3);
        long[] keys = new long[rows.length];
        for (int i = 0; i < rows.length; i++) {
            keys[i] = key(
                    sample[columns[0]][rows[i]],
                    sample[columns[1]][rows[i]],
                    sample[columns[2]][rows[i]],
                    random.nextInt(1 << CHANCE_BITS));
        }
        int leftCells = count / 2;
        int leftRows = (int) ((long) rows.length * leftCells / count);
        moveSmallestFirst(keys, rows, leftRows);
        thresholds[node] = keys[leftRows - 1];
        int nextTurn = (columns[0] + 1) % sample.length;
        split(Arrays.copyOfRange(rows, 0, leftRows), 2 * node, firstCell, leftCells, nextTurn);
        split(
                Arrays.copyOfRange(rows, leftRows, rows.length),
                2 * node + 1,
                firstCell + leftCells,
                count - leftCells,
                nextTurn);
    }

    /** Quickselect: the {@code count} smallest keys go first, the largest of them last, and the rows go with them. */
    private void moveSmallestFirst(long[] keys, int[] rows, int count) {
        for (int from = 0, to = keys.length - 1; from < to; ) {
            long pivot = keys[from + random.nextInt(to - from + 1)];
            int low = from;
            int high = to;
            while (low <= high) {
                if (keys[low] < pivot) {
                    low++;
                } else if (keys[high] > pivot) {
                    high--;
                } else {
                    long key = keys[low];
                    keys[low] = keys[high];
                    keys[high] = key;
                    int row = rows[low];
                    rows[low++] = rows[high];
                    rows[high--] = row;
                }
            }
            if (count - 1 <= high) {
                to = high;
            } else if (count - 1 >= low) {
                from = low;
            } else {
                return;
            }
        }
    }

    /** The next three columns in turn on which these rows differ; if there are fewer, the last one repeats. */
    private int[] varyingColumns(int[] rows, int turn) {
        int[] columns = {turn, turn, turn};
        int found = 0;
        for (int i = 0; i < sample.length && found < columns.length; i++) {
            int column = (turn + i) % sample.length;
            if (Arrays.stream(rows).anyMatch(row -> sample[column][row] != sample[column][rows[0]])) {
                Arrays.fill(columns, found++, columns.length, column);
            }
        }
        return columns;
    }

    private void fitBox(int[] rows, int cell) {
        for (int column = 0; column < sample.length; column++) {
            int low = Integer.MAX_VALUE;
            int high = 0;
            for (int row : rows) {
                low = Math.min(low, sample[column][row]);
                high = Math.max(high, sample[column][row]);
            }
            lows[column][cell] = low;
            scales[column][cell] = (float) (1 << morton.bits()) / (high - low + 1);
        }
    }
}
