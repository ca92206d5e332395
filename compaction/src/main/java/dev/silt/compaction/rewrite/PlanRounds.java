package dev.silt.compaction.rewrite;

import dev.silt.columnar.expression.Expression;
import dev.silt.columnar.task.Resources;
import dev.silt.table.log.FileList;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A plan for any number of files, in rounds that each fit the memory budget. A partition is spread over several rounds only
 * if it has more files than one can take. Most tables need one round.
 */
public final class PlanRounds implements AutoCloseable {
    /** The estimated heap that one file needs, in bytes, from planning until the commit that removes it. */
    private static final int HEAP_PER_FILE = 1 << 10;

    private static final int FEWEST_FILES_PER_ROUND = 1 << 12;

    private final TableState state;
    private final Layout layout;
    private final Expression filter;
    private final int filesPerRound;
    private final FileList files;
    private int done;
    private long bytesLeft;

    /**
     * Reads the log.
     *
     * @param filter the caller's condition on partitions, for the history
     * @param partitions the partitions to plan, or null for all
     */
    public PlanRounds(
            TableState state,
            Layout layout,
            Expression filter,
            @Nullable Predicate<Map<String, @Nullable String>> partitions,
            Resources resources) {
        this.state = state;
        this.layout = layout;
        this.filter = filter;
        filesPerRound = (int) Math.min(
                Integer.MAX_VALUE / 2,
                Math.max(FEWEST_FILES_PER_ROUND, resources.budget().total() / 2 / HEAP_PER_FILE));
        FileList selected = Plan.select(state, layout, partitions);
        if (selected.size() <= filesPerRound
                || state.metadata().partitionColumns().isEmpty()) {
            files = selected;
        } else {
            try (selected) {
                files = PartitionSort.sorted(selected, state.newFileList(), resources);
            }
        }
        bytesLeft = files.bytes();
    }

    public int filesPerRound() {
        return filesPerRound;
    }

    public boolean hasNext() {
        return done < files.size();
    }

    /** The next round, which has no bins if none is left. */
    public Plan next() {
        int end = (int) Math.min(files.size(), (long) done + filesPerRound);
        List<DataFile> round = new ArrayList<>(files.subList(done, end));
        if (end < files.size()) {
            Map<String, @Nullable String> cutOff = files.get(end).partitionValues();
            int whole = round.size();
            while (whole > 0 && round.get(whole - 1).partitionValues().equals(cutOff)) {
                whole--;
            }
            round = whole == 0 ? round : round.subList(0, whole);
        }
        done += round.size();
        bytesLeft -= DataFile.totalSize(round);
        return Plan.of(state, layout, filter, round);
    }

    /** The bytes of the files in the rounds that are still to come. */
    public long bytesLeft() {
        return bytesLeft;
    }

    @Override
    public void close() {
        files.close();
    }
}
