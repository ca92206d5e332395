package dev.silt.flink.optimize;

import dev.silt.columnar.expression.Expressions;
import dev.silt.columnar.task.Resources;
import dev.silt.compaction.rewrite.Bin;
import dev.silt.compaction.rewrite.DistributedRewrite;
import dev.silt.compaction.rewrite.Plan;
import dev.silt.table.log.TableLog;
import dev.silt.table.scan.TableScan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.java.tuple.Tuple2;

/** Shares a plan's work among tasks: the largest bin first, each piece to the task that has the fewest bytes so far. */
final class Schedule {
    private final long[] written;
    private final long[] read;
    private final List<Tuple2<Integer, byte[]>> messages = new ArrayList<>();
    private final Job job;

    private Schedule(Plan plan, TableLog log, int tasks, Resources resources) {
        written = new long[tasks];
        read = new long[tasks];
        List<Bin> bins = plan.bins().stream()
                .sorted(Comparator.comparingLong(Bin::bytes).reversed())
                .toList();
        double bytesPerTask =
                Math.max(1, (double) bins.stream().mapToLong(Bin::bytes).sum() / tasks);
        TableScan scan = new TableScan(plan.state().metadata(), log.storage(), List.of(), Expressions.TRUE);
        long[] rows = new long[bins.size()];
        Map<Integer, Job.Divided> divided = new HashMap<>();
        send(0, new Message.Start());
        for (int number = 0; number < rows.length; number++) {
            Bin bin = bins.get(number);
            rows[number] = scan.count(bin.files(), resources);
            int shares = (int) Math.round(bin.bytes() / bytesPerTask);
            DistributedRewrite division = plan.layout().divide(bin, rows[number], shares);
            if (division == null) {
                send(assign(written, bin.bytes()), new Message.Whole(number, bin));
            } else {
                divided.put(number, share(number, bin, division));
            }
        }
        job = new Job(
                plan.state().metadata().id(),
                plan.state().version(),
                log.clock().millis(),
                plan.layout(),
                plan.filter(),
                rows,
                divided);
    }

    static Schedule of(Plan plan, TableLog log, int tasks) {
        try (Resources resources = log.resources().get()) {
            return new Schedule(plan, log, tasks, resources);
        }
    }

    Job job() {
        return job;
    }

    int tasks() {
        return written.length;
    }

    /** The messages that start the work. */
    List<Tuple2<Integer, byte[]>> messages() {
        return messages;
    }

    private Job.Divided share(int number, Bin bin, DistributedRewrite division) {
        for (Bin part : bin.split(tasks())) {
            int reader = assign(read, part.bytes());
            send(reader, new Message.Part(number, reader, part, List.of()));
        }
        int[] writers = new int[division.cells()];
        Arrays.setAll(writers, cell -> assign(written, bin.bytes() / writers.length));
        return new Job.Divided(division, writers);
    }

    private void send(int task, Message message) {
        messages.add(Tuple2.of(task, message.toBytes()));
    }

    private static int assign(long[] loads, long bytes) {
        int least = 0;
        for (int task = 1; task < loads.length; task++) {
            least = loads[task] < loads[least] ? task : least;
        }
        loads[least] += bytes;
        return least;
    }
}
