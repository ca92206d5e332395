package dev.silt.columnar.eval;

import dev.silt.columnar.compute.Concat;
import dev.silt.columnar.compute.Gather;
import dev.silt.columnar.compute.Parts;
import dev.silt.columnar.compute.Slice;
import dev.silt.columnar.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CASE and COALESCE. Each row takes the first branch that matches it, and later branches are not evaluated for it. */
final class Choice extends Node {
    private final List<Branch> branches;

    /** One branch. Without a condition, it matches the rows for which its value is not null. */
    record Branch(@Nullable Node condition, Node value) {}

    private Choice(List<Branch> branches, List<Node> arguments) {
        super(branches.get(0).value.type, arguments);
        this.branches = branches;
    }

    /** Builds the node from branches whose values all have the same type. */
    static Node of(List<Branch> branches) {
        List<Node> arguments = new ArrayList<>();
        for (Branch branch : branches) {
            if (branch.condition != null) {
                arguments.add(branch.condition);
            }
            arguments.add(branch.value);
        }
        return new Choice(branches, arguments).folded();
    }

    @Override
    List<Node> unconditionalArguments() {
        return arguments.subList(0, 1);
    }

    @Override
    Vector evaluate(Frame frame, long[] active) {
        // Position 0 holds a null, for the rows that match no branch.
        List<Slice> pieces = new ArrayList<>(List.of(Slice.of(Vector.repeat(type, null, 1))));
        int[] positions = new int[frame.size()];
        int count = 1;
        long bytes = 0;
        long[] remaining = active;
        for (Branch branch : branches) {
            long[] taken = branch.condition == null
                    ? remaining
                    : branch.condition.test(frame, remaining).yes();
            if (RowBitmaps.isEmpty(taken)) {
                continue;
            }
            Vector values = branch.value.evaluate(frame, taken);
            taken = branch.condition == null ? RowBitmaps.and(taken, values.validity()) : taken;
            if (Arrays.equals(taken, active)) {
                return values;
            }
            int[] rows = RowBitmaps.rows(taken);
            pieces.add(Slice.of(Gather.rows(values, rows, 0, rows.length)));
            bytes += pieces.get(pieces.size() - 1).fullBytes();
            Parts.requireRoom(bytes, count + rows.length - 1, frame.size());
            for (int row : rows) {
                positions[row] = count++;
            }
            remaining = RowBitmaps.andNot(remaining, taken);
        }
        return Gather.rows(Concat.of(type, pieces), positions, 0, positions.length);
    }

    @Override
    Range estimate(Ranges ranges) {
        for (Branch branch : branches) {
            Range range = (branch.condition == null ? branch.value : branch.condition).range(ranges);
            boolean someTake = branch.condition == null ? range.mayBeValue() : range.mayBe(true);
            boolean allTake = !range.mayBeNull() && (branch.condition == null || !range.mayBe(false));
            if (someTake) {
                return !allTake ? Range.UNKNOWN : branch.condition == null ? range : branch.value.range(ranges);
            }
        }
        return Range.NULL;
    }
}
