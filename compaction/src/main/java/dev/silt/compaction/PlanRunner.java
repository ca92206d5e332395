package dev.silt.compaction;

import dev.silt.columnar.Internal;
import dev.silt.columnar.task.Resources;
import dev.silt.compaction.rewrite.Bin;
import dev.silt.compaction.rewrite.Layout;
import dev.silt.compaction.rewrite.Plan;
import dev.silt.compaction.rewrite.PlanRounds;
import dev.silt.compaction.rewrite.Rewritten;
import dev.silt.table.commit.Control;
import dev.silt.table.commit.UnknownOutcomeException;
import dev.silt.table.log.TableLog;
import dev.silt.table.metrics.CompactionReport;
import dev.silt.table.metrics.Reports;
import dev.silt.table.model.DataFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Rewrites a plan's bins in this process, committing as it goes. */
@Internal
public final class PlanRunner {
    private static final long COMMIT_EVERY_MILLIS = 30_000;

    /** Limits the size of a commit file, which every reader of the table has to parse. */
    private static final int MOST_FILES_PER_COMMIT = 50_000;

    /** Bins are rewritten in parallel as long as their total size is under this share of the memory budget. */
    private static final double SMALL_BINS_SHARE = 0.01;

    private final TableLog log;
    private final Resources resources;
    private final Control rewriting;
    private final Control committing;
    private final List<Rewritten> uncommitted = Collections.synchronizedList(new ArrayList<>());
    private final List<DataFile> committedFiles = new ArrayList<>();
    private final long startedNanos = System.nanoTime();
    private long bytesDone;
    private long bytesPlanned;
    private long bytesInLaterRounds;
    private long committedAt;
    private int lastPassFiles = Integer.MAX_VALUE;

    /** Prepares one run. {@code resources} must count as cancelled once {@code rewriting} is stopped. */
    PlanRunner(TableLog log, Resources resources, Control rewriting, Control committing) {
        this.log = log;
        this.resources = resources;
        this.rewriting = rewriting;
        this.committing = committing;
        this.committedAt = log.clock().millis();
    }

    /**
     * Ends a distributed run: commits the bins that other machines rewrote, and then merges in this process any small
     * files among their output.
     *
     * <p>It may be called again with the same bins after a failure, so it deletes none of their files. Vacuum removes
     * those that are never committed.
     *
     * @param startedAt when the rewriting began, in milliseconds since 1970
     */
    public static OptimizeResult finish(
            TableLog log, Resources resources, Plan plan, List<Rewritten> rewritten, long startedAt) {
        PlanRunner runner = new PlanRunner(log, resources, Control.NONE, Control.NONE);
        BinCommitter committer = new BinCommitter(log, plan, startedAt, Control.NONE);
        int first = 0;
        int files = 0;
        for (int next = 1; next <= rewritten.size(); next++) {
            files += rewritten.get(next - 1).bin().files().size();
            if (next == rewritten.size() || files >= MOST_FILES_PER_COMMIT) {
                runner.committedFiles.addAll(committer.commitShared(rewritten.subList(first, next)));
                first = next;
                files = 0;
            }
        }
        return runner.run(runner.planSmallOutputs(plan.layout()), null, plan.layout(), committer);
    }

    /** Runs a plan, and then the rounds that follow it, if any are given. */
    OptimizeResult run(Plan plan, @Nullable PlanRounds later) {
        return run(
                plan.bins(),
                later,
                plan.layout(),
                new BinCommitter(log, plan, log.clock().millis(), committing));
    }

    private OptimizeResult run(List<Bin> first, @Nullable PlanRounds later, Layout layout, BinCommitter committer) {
        try {
            bytesInLaterRounds = later == null ? 0 : later.bytesLeft();
            rewriteAndCommit(first, layout, committer);
            while (later != null && later.hasNext()) {
                if (committedFiles.size() > later.filesPerRound() / 4) {
                    mergeSmallOutputs(layout, committer);
                }
                List<Bin> bins = later.next().bins();
                bytesInLaterRounds = later.bytesLeft();
                rewriteAndCommit(bins, layout, committer);
            }
            mergeSmallOutputs(layout, committer);
            return reported(committer.result(true));
        } catch (CancellationException stopped) {
            commitFinishedBins(committer, stopped);
            if (rewriting.isOutOfTime()) {
                return reported(committer.result(false));
            }
            throw rewriting.explain(stopped, "What it has committed stays.");
        } catch (RuntimeException | Error failure) {
            commitFinishedBins(committer, failure);
            throw failure;
        }
    }

    private OptimizeResult reported(OptimizeResult result) {
        if (log.listeners().any()) {
            CompactionReport report = new Reports.OfCompaction(
                    log.storage().location(),
                    result.filesAdded(),
                    result.bytesAdded(),
                    result.filesRemoved(),
                    result.bytesRemoved(),
                    Reports.since(startedNanos));
            log.listeners().tell(listener -> listener.onCompaction(report));
        }
        return result;
    }

    private void mergeSmallOutputs(Layout layout, BinCommitter committer) {
        for (List<Bin> bins = planSmallOutputs(layout); !bins.isEmpty(); bins = planSmallOutputs(layout)) {
            rewriteAndCommit(bins, layout, committer);
        }
        lastPassFiles = Integer.MAX_VALUE;
    }

    private void rewriteAndCommit(List<Bin> bins, Layout layout, BinCommitter committer) {
        bytesPlanned += bins.stream().mapToLong(Bin::bytes).sum();
        for (int next = 0; next < bins.size(); ) {
            resources.workers().checkCancelled();
            List<Bin> group = nextGroup(bins.subList(next, bins.size()));
            next += group.size();
            List<Bin> alone = group.size() == 1 ? group : rewriteTogether(group, layout);
            for (Bin bin : alone) {
                uncommitted.add(new Rewritten(bin, layout.rewrite(bin, log.storage(), resources)));
            }
            bytesDone += group.stream().mapToLong(Bin::bytes).sum();
            rewriting.reportBytes("rewrite files", bytesDone, bytesPlanned + bytesInLaterRounds);
            if (log.clock().millis() - committedAt >= COMMIT_EVERY_MILLIS
                    || uncommitted.stream()
                                    .mapToInt(done -> done.bin().files().size())
                                    .sum()
                            >= MOST_FILES_PER_COMMIT) {
                commit(committer);
            }
        }
        commit(committer);
    }

    /**
     * Rewrites bins in parallel. Returns those that were abandoned because they hold a very large row. The caller
     * rewrites these one at a time, so that each has the whole memory budget.
     */
    private List<Bin> rewriteTogether(List<Bin> group, Layout layout) {
        Resources share = resources
                .withBudget(Math.max(1, resources.budget().total() / group.size()))
                .withBeforeLargeRow(() -> {
                    throw new LargeRowException();
                });
        List<Bin> alone = Collections.synchronizedList(new ArrayList<>());
        resources.workers().forEach(group.size(), i -> {
            try {
                uncommitted.add(new Rewritten(group.get(i), layout.rewrite(group.get(i), log.storage(), share)));
            } catch (LargeRowException e) {
                alone.add(group.get(i));
            }
        });
        return alone;
    }

    /** Returns the next bins to rewrite at once: one large bin, or as many small ones as keep the threads busy. */
    private List<Bin> nextGroup(List<Bin> bins) {
        int count = 1;
        long bytes = bins.get(0).bytes();
        while (count < Math.min(bins.size(), 4 * resources.workers().threads())) {
            bytes += bins.get(count).bytes();
            if (bytes > resources.budget().total() * SMALL_BINS_SHARE) {
                break;
            }
            count++;
        }
        return bins.subList(0, count);
    }

    private void commit(BinCommitter committer) {
        List<Rewritten> bins = List.copyOf(uncommitted);
        uncommitted.clear();
        committedFiles.addAll(committer.commit(bins));
        committedAt = log.clock().millis();
    }

    /**
     * Plans another pass over the files that this run has committed, to merge those that came out small. It stops once
     * a pass has not reduced the number of files, so the passes always end.
     */
    private List<Bin> planSmallOutputs(Layout layout) {
        List<Bin> bins = new ArrayList<>();
        if (committedFiles.size() < lastPassFiles) {
            Plan.byPartition(committedFiles).forEach(partition -> bins.addAll(layout.replan(partition)));
        }
        lastPassFiles = bins.stream().mapToInt(bin -> bin.files().size()).sum();
        committedFiles.clear();
        return bins;
    }

    private void commitFinishedBins(BinCommitter committer, Throwable cause) {
        // An interrupt would close the channels that the commit needs.
        boolean interrupted = Thread.interrupted();
        try {
            commit(committer);
        } catch (UnknownOutcomeException unknown) {
            unknown.addSuppressed(cause);
            throw unknown;
        } catch (RuntimeException e) {
            if (cause instanceof CancellationException && !(e instanceof CancellationException)) {
                throw e;
            }
            cause.addSuppressed(e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Aborts a bin that is being rewritten in parallel with others when it meets a very large row. */
    private static final class LargeRowException extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }
}
