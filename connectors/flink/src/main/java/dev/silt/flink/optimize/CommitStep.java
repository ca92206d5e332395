package dev.silt.flink.optimize;

import dev.silt.columnar.task.Resources;
import dev.silt.compaction.PlanRunner;
import dev.silt.compaction.rewrite.Bin;
import dev.silt.compaction.rewrite.Plan;
import dev.silt.compaction.rewrite.Rewritten;
import dev.silt.table.commit.ConflictException;
import dev.silt.table.log.TableLog;
import dev.silt.table.log.TableState;
import dev.silt.table.model.DataFile;
import dev.silt.table.scan.LogStatistics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The last step: collects each bin's new files, checks their row count against the old files', and commits. Flink may
 * run it twice on the same input.
 */
record CommitStep(Job job, TableLog log, Resources resources, Outbox out, Map<Integer, List<Message.Done>> bins)
        implements MessageStep {
    CommitStep(Job job, TableLog log, Resources resources, Outbox out) {
        this(job, log, resources, out, new TreeMap<>());
    }

    @Override
    public boolean handle(Message message) {
        if (message instanceof Message.Done done) {
            bins.computeIfAbsent(done.bin(), unused -> new ArrayList<>()).add(done);
        }
        return true;
    }

    @Override
    public void flush() {
        TableState planned = log.at(job.version());
        if (!planned.metadata().id().equals(job.tableId())) {
            throw ConflictException.ofReplacement(log.storage().location());
        }
        List<Rewritten> rewritten = bins.entrySet().stream()
                .map(bin -> joined(bin.getKey(), bin.getValue()))
                .toList();
        Plan plan = new Plan(
                planned,
                job.layout(),
                job.filter(),
                rewritten.stream().map(Rewritten::bin).toList());
        send(0, new Message.Result(PlanRunner.finish(log, resources, plan, rewritten, job.plannedAt())));
    }

    private Rewritten joined(int bin, List<Message.Done> pieces) {
        List<DataFile> added =
                pieces.stream().flatMap(piece -> piece.added().stream()).toList();
        long rows =
                added.stream().mapToLong(file -> new LogStatistics(file).rows()).sum();
        if (rows != job.rows()[bin]) {
            throw new IllegalStateException(
                    "The new files of a bin of " + log.storage().location() + " have " + rows
                            + " rows, where its old ones have " + job.rows()[bin] + ". Nothing was committed.");
        }
        return new Rewritten(
                new Bin(pieces.stream()
                        .flatMap(piece -> piece.removed().stream())
                        .toList()),
                added);
    }
}
