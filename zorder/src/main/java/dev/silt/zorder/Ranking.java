package dev.silt.zorder;

import dev.silt.columnar.task.Workers;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.ColumnPath;
import dev.silt.columnar.vector.Vector;
import java.util.List;
import java.util.function.Function;

/** The rankers of all columns of a curve, fitted to one sample. Ranks are by column and row. */
final class Ranking {
    private final List<ColumnPath> columns;
    private final List<Ranker> rankers;
    private final int[][] sample;

    Ranking(List<ColumnPath> columns, List<Vector> sampled, int bounds, Workers workers) {
        this.columns = columns;
        this.rankers = workers.map(sampled.size(), i -> new Ranker(sampled.get(i), bounds, workers));
        this.sample = workers.map(sampled.size(), i -> rankers.get(i).ranks(sampled.get(i)))
                .toArray(int[][]::new);
    }

    /** A curve of this many cells, or of one for each sampled row if there are fewer. */
    Curve curve(int cells) {
        return new Curve(sample, Math.min(cells, sample[0].length));
    }

    int[][] ranks(Batch batch) {
        return ranks(column -> column.in(batch));
    }

    int[][] ranks(Function<ColumnPath, Vector> values) {
        int[][] ranks = new int[columns.size()][];
        for (int i = 0; i < ranks.length; i++) {
            ranks[i] = rankers.get(i).ranks(values.apply(columns.get(i)));
        }
        return ranks;
    }
}
