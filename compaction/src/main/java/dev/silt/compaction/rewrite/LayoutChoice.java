package dev.silt.compaction.rewrite;

import dev.silt.table.log.TableState;

/** Picks the layout for the version that a run plans with. */
@FunctionalInterface
public interface LayoutChoice {
    Layout layout(TableState state, RewriteSettings goal);
}
