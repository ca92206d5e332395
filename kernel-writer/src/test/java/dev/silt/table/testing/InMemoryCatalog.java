package dev.silt.table.testing;

import dev.silt.table.commitstore.CommitStore;
import dev.silt.table.commitstore.LatestCommits;
import dev.silt.table.commitstore.ProposedCommit;
import dev.silt.table.commitstore.StagedCommit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A catalog for one table that ratifies staged commits as Unity Catalog does, and holds only a few unpublished ones. */
public final class InMemoryCatalog implements CommitStore {
    public static final int MOST_UNPUBLISHED = 3;

    public final Set<Maintenance> allowed = ConcurrentHashMap.newKeySet();
    /** Strike before and after the catalog decides on a commit. */
    public volatile FaultyStorage.Fault before = () -> {};

    public volatile FaultyStorage.Fault after = () -> {};

    private final List<StagedCommit> unpublished = new ArrayList<>();
    private long version = -1;
    private int busyAnswers;

    @Override
    public synchronized LatestCommits latest() {
        return new LatestCommits(version, unpublished);
    }

    @Override
    public Outcome commit(ProposedCommit commit) throws IOException {
        if (commit.version() == 0 && !commit.putInLog()) {
            return Outcome.TAKEN;
        }
        List<StagedCommit> staged = commit.version() == 0 ? List.of() : List.of(commit.stage());
        before.strike();
        Outcome outcome = ratify(commit.version(), staged);
        after.strike();
        return outcome;
    }

    @Override
    public synchronized void published(long upTo) {
        unpublished.removeIf(commit -> commit.version() <= upTo);
    }

    @Override
    public boolean allows(Maintenance maintenance) {
        return allowed.contains(maintenance);
    }

    public synchronized int busyAnswers() {
        return busyAnswers;
    }

    private synchronized Outcome ratify(long proposed, List<StagedCommit> staged) {
        if (proposed <= version) {
            return Outcome.TAKEN;
        }
        if (proposed > version + 1) {
            throw new AssertionError("Version " + proposed + " was proposed after " + version + ".");
        }
        if (unpublished.size() == MOST_UNPUBLISHED) {
            busyAnswers++;
            return Outcome.BUSY;
        }
        version = proposed;
        unpublished.addAll(staged);
        return Outcome.WON;
    }
}
