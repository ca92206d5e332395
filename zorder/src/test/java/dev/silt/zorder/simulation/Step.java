package dev.silt.zorder.simulation;

import java.util.List;
import java.util.Map;

/** One operation of one writer, with what it should do to the table and what the writer was told. */
final class Step {
    /** What an operation does to the rows by id, if it runs alone. {@code earlier} has the rows of each version before. */
    interface Effect {
        void apply(Map<Long, Row> rows, List<Map<Long, Row>> earlier);
    }

    final String name;
    Effect effect = (rows, earlier) -> {};
    boolean committed;
    /** The version that the writer was told, or -1 if it was only told that the table has the step. */
    long version = -1;

    String outcome = "committed";

    Step(String name) {
        this.name = name;
    }
}
