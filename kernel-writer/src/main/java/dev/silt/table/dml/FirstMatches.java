package dev.silt.table.dml;

import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.task.CurrentOperation;
import dev.silt.columnar.vector.Batch;
import dev.silt.columnar.vector.Vector;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Joins a batch of the target with the source, and stops at the first match of each row. That is enough for a merge
 * that only inserts or only deletes, and it takes linear time even if many rows on both sides share a key.
 */
final class FirstMatches {
    private final JoinCondition join;
    private final Batch target;
    private final SourcePart source;
    private final Consumer<Pairs> out;
    private final List<Vector> targetKeys;
    /** For each target row, the first source row with its key, or -1. */
    private final int[] firstSources;

    /** {@code out} receives pairs that meet the join condition, and may receive a pair twice. */
    FirstMatches(JoinCondition join, Batch target, SourcePart source, Consumer<Pairs> out) {
        this.join = join;
        this.target = target;
        this.source = source;
        this.out = out;
        targetKeys = join.targetKeys(target);
        firstSources = source.index().firstEqual(targetKeys, target.size());
    }

    /** Passes on a pair for each target row that has a match. */
    void ofTargetRows() {
        int[] rows = RowNumbers.where(target.size(), row -> firstSources[row] >= 0);
        search(rows, Gather.ints(firstSources, rows), source.index(), true);
    }

    /**
     * Passes on a pair for each source row that has a match in this batch, unless it is {@code known} to have one.
     *
     * <p>Call this before {@link #ofTargetRows}. If the condition has only keys, a key is skipped when its first source
     * row is known, and that method makes only the first row known.
     */
    void ofSourceRows(IntPredicate known) {
        IntStream.Builder rows = IntStream.builder();
        IntStream.Builder firstTargets = IntStream.builder();
        Set<Integer> keysSeen = new HashSet<>();
        for (int targetRow = 0; targetRow < firstSources.length; targetRow++) {
            int first = firstSources[targetRow];
            if (first < 0 || (join.isOnlyKeys() && known.test(first)) || !keysSeen.add(first)) {
                continue;
            }
            for (int row = first; row >= 0; row = source.index().nextEqual(row)) {
                if (!known.test(row)) {
                    rows.add(row);
                    firstTargets.add(targetRow);
                }
            }
        }
        if (!keysSeen.isEmpty()) {
            search(
                    rows.build().toArray(),
                    firstTargets.build().toArray(),
                    new KeyIndex(targetKeys, target.size(), null),
                    false);
        }
    }

    /**
     * Tests each row's candidates in rounds, twice as many in each round, until one matches.
     *
     * @param candidates for each row, the first row of the other side with its key, as indexed in {@code others}
     */
    private void search(int[] rows, int[] candidates, KeyIndex others, boolean ofTarget) {
        RoaringBitmap matched = new RoaringBitmap();
        int[] own = new int[KeyIndex.MOST_PAIRS];
        int[] other = new int[own.length];
        for (int open = rows.length, depth = 1; open > 0; depth = Math.min(own.length, 2 * depth)) {
            int pairs = 0;
            for (int i = 0; i < open; i++) {
                for (int tried = 0; tried < depth && candidates[i] >= 0; tried++) {
                    own[pairs] = rows[i];
                    other[pairs++] = candidates[i];
                    candidates[i] = others.nextEqual(candidates[i]);
                }
                if (pairs + depth > own.length || i == open - 1) {
                    test(Arrays.copyOf(own, pairs), Arrays.copyOf(other, pairs), ofTarget, matched);
                    pairs = 0;
                }
            }
            int left = 0;
            for (int i = 0; i < open; i++) {
                if (candidates[i] >= 0 && !matched.contains(rows[i])) {
                    rows[left] = rows[i];
                    candidates[left++] = candidates[i];
                }
            }
            open = left;
        }
    }

    private void test(int[] own, int[] other, boolean ofTarget, RoaringBitmap matched) {
        CurrentOperation.checkCancelled();
        Pairs found =
                join.meetingRest(new Pairs(target, ofTarget ? own : other, source.rows(), ofTarget ? other : own));
        if (found.size() > 0) {
            matched.add(ofTarget ? found.targetRows() : found.sourceRows());
            out.accept(found);
        }
    }
}
