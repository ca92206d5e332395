package dev.silt.columnar.compute;

import dev.silt.columnar.vector.BytesVector;
import dev.silt.columnar.vector.LongVector;
import dev.silt.columnar.vector.Vector;
import io.delta.kernel.types.DataType;
import java.util.Arrays;
import java.util.List;

/** Assigns group ids from 0 to the distinct combinations of some columns' values, across batches. Nulls are equal. */
public final class Grouper {
    private final Dictionary[] values;
    private final LongDictionary[] combinations;

    /** Maps the first column's id plus one, or 0 for null, to its group plus one, or 0 if it has none yet. */
    private int[] firstGroups = new int[0];

    private int firstGroupCount;

    /** For columns of these types, none nested. Floating values are equal if their bits are. */
    public Grouper(List<DataType> types) {
        values = new Dictionary[types.size()];
        combinations = new LongDictionary[Math.max(0, types.size() - 1)];
        for (int i = 0; i < values.length; i++) {
            values[i] = Dictionary.of(types.get(i));
        }
        Arrays.setAll(combinations, unused -> new LongDictionary());
    }

    /** The group of each row. New groups are numbered in the order of their first rows. */
    public int[] groups(List<Vector> columns) {
        int rows = columns.get(0).size();
        int count = columns.stream().allMatch(Grouper::isConstant) ? Math.min(rows, 1) : rows;
        int[] groups = new int[rows];
        int[] ids = new int[count];
        long[] pairs = new long[combinations.length == 0 ? 0 : count];
        for (int i = 0; i < values.length; i++) {
            Vector column = columns.get(i);
            if (column instanceof LongVector longs) {
                ((LongDictionary) values[i]).intern(longs.values(), 0, count, ids, 0);
            } else {
                ((BytesDictionary) values[i]).intern(new Slice(column, 0, count), ids, 0);
            }
            if (i == 0) {
                numberFirst(column, ids, groups);
                continue;
            }
            for (int row = 0; row < count; row++) {
                pairs[row] = (long) groups[row] << Integer.SIZE | (column.isNull(row) ? 0 : ids[row] + 1);
            }
            combinations[i - 1].intern(pairs, 0, count, groups, 0);
        }
        if (count < rows) {
            Arrays.fill(groups, groups[0]);
        }
        return groups;
    }

    /** Ids are dense, so the first column needs no second hash table. */
    private void numberFirst(Vector column, int[] ids, int[] groups) {
        if (firstGroups.length <= values[0].size()) {
            firstGroups = Arrays.copyOf(firstGroups, 2 * values[0].size() + 1);
        }
        int[] known = firstGroups;
        for (int row = 0; row < ids.length; row++) {
            int id = column.isNull(row) ? 0 : ids[row] + 1;
            if (known[id] == 0) {
                known[id] = ++firstGroupCount;
            }
            groups[row] = known[id] - 1;
        }
    }

    /** Whole batches often lie in one group, as when rows arrive in order of time and are grouped by day. */
    private static boolean isConstant(Vector column) {
        int last = column.size() - 1;
        if (last < 0 || column.validity() != null) {
            return false;
        }
        if (column.isConstant()) {
            return true;
        }
        if (column instanceof LongVector longs) {
            return Arrays.equals(longs.values(), 0, last, longs.values(), 1, last + 1);
        }
        int[] ids = ((BytesVector) column).ids();
        return ids != null && Arrays.equals(ids, 0, last, ids, 1, last + 1);
    }
}
