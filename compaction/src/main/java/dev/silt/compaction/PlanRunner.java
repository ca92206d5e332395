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

    /** Keeps a commit's file to a size that every reader takes in easily. */
    private static final int MOST_FILES_PER_COMMIT = 50_000;

    /** Bins are rewritten side by side while their files take less than this share of the budget. */
    private static final double SMALL_BINS_SHARE = 0.01;

    private final TableLog log;
    private final Resources resources;
    private final Control rewriting;
    private final Control committing;
    private final List<Rewritten> uncommitted = Collections.synchronizedList(new ArrayList<>());
    private final List<DataFile> made = new ArrayList<>();
    private final long startedNanos = System.nanoTime();
    private long bytesDone;
    private long bytesPlanned;
    private long bytesInLaterRounds;
    private long committedAt;
    private int lastRoundFiles = Integer.MAX_VALUE;

    /** Prepares one run. {@code resources} must count as cancelled once {@code rewriting} is stopped. */
    PlanRunner(TableLog log, Resources resources, Control rewriting, Control committing) {
        this.log = log;
        this.resources = resources;
        this.rewriting = rewriting;
        this.committing = committing;
        this.committedAt = log.clock().millis();
    }

    /**
     * Commits bins that were rewritten elsewhere, and merges here the small files that they leave. It may be called again
     * with the same bins after a failure, so it deletes none of their files: vacuum takes those that no commit names.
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
                runner.made.addAll(committer.commitShared(rewritten.subList(first, next)));
                first = next;
                files = 0;
            }
        }
        return runner.run(runner.leftOver(plan.layout()), null, plan.layout(), committer);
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
                if (made.size() > later.filesPerRound() / 4) {
                    mergeLeftOvers(layout, committer);
                }
                List<Bin> bins = later.next().bins();
                bytesInLaterRounds = later.bytesLeft();
                rewriteAndCommit(bins, layout, committer);
            }
            mergeLeftOvers(layout, committer);
            return reported(committer.result(true));
        } catch (CancellationException stopped) {
            keepFinishedWork(committer, stopped);
            if (rewriting.isOutOfTime()) {
                return reported(committer.result(false));
            }
            throw rewriting.explain(stopped, "What it has committed stays.");
        } catch (RuntimeException | Error failure) {
            keepFinishedWork(committer, failure);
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

    private void mergeLeftOvers(Layout layout, BinCommitter committer) {
        for (List<Bin> bins = leftOver(layout); !bins.isEmpty(); bins = leftOver(layout)) {
            rewriteAndCommit(bins, layout, committer);
        }
        lastRoundFiles = Integer.MAX_VALUE;
    }

    private void rewriteAndCommit(List<Bin> bins, Layout layout, BinCommitter committer) {
        bytesPlanned += bins.stream().mapToLong(Bin::bytes).sum();
        for (int next = 0; next < bins.size(); ) {
            resources.workers().checkCancelled();
            List<Bin> wave = wave(bins.subList(next, bins.size()));
            next += wave.size();
            List<Bin> alone = wave.size() == 1 ? wave : rewriteTogether(wave, layout);
            for (Bin bin : alone) {
                uncommitted.add(new Rewritten(bin, layout.rewrite(bin, log.storage(), resources)));
            }
            bytesDone += wave.stream().mapToLong(Bin::bytes).sum();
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

    /** Rewrites bins side by side. Returns those that were given up at a large row, which need the heap to themselves. */
    private List<Bin> rewriteTogether(List<Bin> wave, Layout layout) {
        Resources share = resources
                .withBudget(Math.max(1, resources.budget().total() / wave.size()))
                .withBeforeLargeRow(() -> {
                    throw new LargeRowException();
                });
        List<Bin> alone = Collections.synchronizedList(new ArrayList<>());
        resources.workers().forEach(wave.size(), i -> {
            try {
                uncommitted.add(new Rewritten(wave.get(i), layout.rewrite(wave.get(i), log.storage(), share)));
            } catch (LargeRowException e) {
                alone.add(wave.get(i));
            }
        });
        return alone;
    }

    /** The bins to rewrite at once. One large bin keeps all threads busy, but it takes several small ones. */
    private List<Bin> wave(List<Bin> bins) {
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
        made.addAll(committer.commit(bins));
        committedAt = log.clock().millis();
    }

    /** Every round merges files, and one that leaves as many as it took is the last. */
    private List<Bin> leftOver(Layout layout) {
        List<Bin> bins = new ArrayList<>();
        if (made.size() < lastRoundFiles) {
            Plan.byPartition(made).forEach(partition -> bins.addAll(layout.replan(partition)));
        }
        lastRoundFiles = bins.stream().mapToInt(bin -> bin.files().size()).sum();
        made.clear();
        return bins;
    }

    private void keepFinishedWork(BinCommitter committer, Throwable cause) {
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

    private static final class LargeRowException extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }
}
