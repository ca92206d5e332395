package dev.silt.compaction;

import dev.silt.compaction.rewrite.PlanRounds;
import dev.silt.compaction.rewrite.Rewritten;
import dev.silt.table.commit.Commit;
import dev.silt.table.model.DataFile;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds up the files and bytes that a compaction has committed, for its result and its commits' metrics. */
final class OptimizeTotals {
    private final Set<Map<String, @Nullable String>> partitions = new HashSet<>();
    private long filesRemoved;
    private long bytesRemoved;
    private long filesAdded;
    private long bytesAdded;
    private int commits;
    private int binsLost;

    OptimizeResult ofDryRun(PlanRounds rounds, long version) {
        while (rounds.hasNext()) {
            rounds.next().bins().forEach(bin -> add(new Rewritten(bin, List.of())));
        }
        return result(version, true);
    }

    void commit(List<Rewritten> bins) {
        bins.forEach(this::add);
        commits++;
    }

    void lose(int bins) {
        binsLost += bins;
    }

    /** Puts the sums into a commit's metrics, under Spark's names. */
    Commit describe(Commit commit) {
        return commit.metric("numRemovedFiles", filesRemoved)
                .metric("numRemovedBytes", bytesRemoved)
                .metric("numAddedFiles", filesAdded)
                .metric("numAddedBytes", bytesAdded);
    }

    OptimizeResult result(long version, boolean finished) {
        return new OptimizeResult(new OptimizeResult.Counts(
                version,
                commits,
                partitions.size(),
                filesRemoved,
                bytesRemoved,
                filesAdded,
                bytesAdded,
                binsLost,
                finished));
    }

    private void add(Rewritten done) {
        partitions.add(done.bin().partitionValues());
        filesRemoved += done.bin().files().size();
        bytesRemoved += done.bin().bytes();
        filesAdded += done.files().size();
        bytesAdded += DataFile.totalSize(done.files());
    }
}
