package dev.silt.table.commitstore;

import dev.silt.columnar.InvalidCallException;
import java.util.Comparator;
import java.util.List;

/**
 * The latest version and the unpublished commits of a table, as its {@link CommitStore} reports them.
 *
 * @param version the latest version, or -1 if the table does not exist yet
 * @param unpublished the ratified commits that may not be in {@code _delta_log} yet, in any order
 */
public record LatestCommits(long version, List<StagedCommit> unpublished) {
    /** The answer of a store whose commits go straight into the log, so that the newest one there is the latest. */
    public static final LatestCommits ALL_IN_LOG = new LatestCommits(Long.MAX_VALUE, List.of());

    /**
     * Sorts the commits, oldest first.
     *
     * @throws InvalidCallException unless their versions are consecutive and end at {@code version}
     */
    public LatestCommits {
        unpublished = unpublished.stream()
                .sorted(Comparator.comparingLong(StagedCommit::version))
                .toList();
        for (int i = 0; i < unpublished.size(); i++) {
            if (unpublished.get(i).version() != version - unpublished.size() + 1 + i) {
                throw new InvalidCallException("The unpublished commits must lead to version " + version
                        + " without a gap, but they are "
                        + unpublished.stream().map(StagedCommit::version).toList() + ".");
            }
        }
    }
}
