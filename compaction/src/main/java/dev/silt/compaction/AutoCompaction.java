package dev.silt.compaction;

import dev.silt.columnar.Internal;
import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.task.Resources;
import dev.silt.compaction.rewrite.BinPacking;
import dev.silt.compaction.rewrite.Layout;
import dev.silt.compaction.rewrite.Plan;
import dev.silt.compaction.rewrite.PlanRounds;
import dev.silt.compaction.rewrite.RewriteSettings;
import dev.silt.compaction.rewrite.SizeTiers;
import dev.silt.table.commit.CommitHook;
import dev.silt.table.commit.Control;
import dev.silt.table.commitstore.CommitStore;
import dev.silt.table.log.CommitStores;
import dev.silt.table.log.LogEntry;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.write.WriteSpec;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compacts the partitions that a commit added rows to, in tables that have {@code delta.autoOptimize.autoCompact} on. */
@Internal
public final class AutoCompaction implements CommitHook {
    @Override
    public void afterCommit(TableLog log, LogEntry entry, TableState state) {
        if (!state.metadata().properties().autoCompacts()
                || !CommitStores.of(log.storage()).allows(CommitStore.Maintenance.OPTIMIZE)) {
            return;
        }
        Set<Map<String, @Nullable String>> touched = new HashSet<>();
        for (DataFile file : entry.actions(DataFile.class)) {
            if (file.dataChange()) {
                touched.add(file.partitionValues());
            }
        }
        if (touched.isEmpty()) {
            return;
        }
        Layout layout = new SizeTiers(new BinPacking(new RewriteSettings(WriteSpec.of(state.metadata()), false, null)));
        // Only the first round is run, so that the commit that triggered this does not wait for a whole backlog.
        try (Resources resources = log.resources().get();
                PlanRounds rounds = new PlanRounds(state, layout, Expressions.TRUE, touched::contains, resources)) {
            Plan plan = rounds.next();
            if (!plan.bins().isEmpty()) {
                new PlanRunner(log, resources, Control.NONE, Control.NONE).run(plan, null);
            }
        }
    }
}
