package dev.silt.sql.plan;

import java.util.ArrayList;
import java.util.List;

/** Prints a plan for EXPLAIN: a line for each step, with its inputs indented below it. */
public final class Explanation {
    private Explanation() {}

    public static List<String> of(Step plan) {
        List<String> lines = new ArrayList<>();
        add(plan, "", lines);
        return lines;
    }

    private static void add(Step plan, String indent, List<String> lines) {
        boolean shown = !(plan instanceof Project project && project.isIdentity());
        if (shown) {
            lines.add(indent + plan.describe());
            if (plan instanceof TableRows table) {
                table.skipping().forEach(line -> lines.add(indent + "  " + line));
            }
        }
        plan.inputs().forEach(input -> add(input, shown ? indent + "  " : indent, lines));
    }
}
