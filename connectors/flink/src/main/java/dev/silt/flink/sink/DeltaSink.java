package dev.silt.flink.sink;

import dev.silt.columnar.InvalidCallException;
import dev.silt.flink.runtime.Steps;
import dev.silt.flink.runtime.TableAccess;
import dev.silt.table.DeltaTable;
import dev.silt.table.Internals;
import dev.silt.table.log.TableState;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.transformations.WithBoundedness;

/**
 * Appends a stream to a table that exists. An element is a Flink {@code Row}, any row that {@code DeltaTable.append}
 * takes, or an {@code Input} of many. Parallel writers make the files, and one committer makes a commit for each
 * checkpoint that has rows, or at the end of a job without checkpoints.
 *
 * <p>Every row is stored once, through failures, restores and rescaling. Where that cannot be upheld, as after a restore
 * from a savepoint that the table has moved past, the job fails and says why. Other writers may use the table meanwhile.
 */
public final class DeltaSink {
    private final DeltaTable table;
    private final String name;
    private int writersPerPartition;
    private int parallelism = ExecutionConfig.PARALLELISM_DEFAULT;

    private DeltaSink(DeltaTable table, String name) {
        this.table = table;
        this.name = name;
    }

    /**
     * Starts a sink. Its tasks reach the table by its location and its context's storage options.
     *
     * @param name finds the sink's state in a savepoint, so it is unique in the job and stays the same across upgrades
     */
    public static DeltaSink of(DeltaTable table, String name) {
        return new DeltaSink(table, name);
    }

    /** Sends all rows of a table partition to one writer, so that a commit adds one file to it and not one per writer. */
    public DeltaSink shuffleByPartition() {
        return shuffleByPartition(1);
    }

    /** Spreads each partition over this many writers, for partitions that get more rows than one writer can store. */
    public DeltaSink shuffleByPartition(int writers) {
        writersPerPartition = positive(writers, "writers for each partition");
        return this;
    }

    /** The number of writers, in place of the job's parallelism. */
    public DeltaSink parallelism(int writers) {
        parallelism = positive(writers, "writers");
        return this;
    }

    /** Adds the sink to the stream's job. */
    public <T> void append(DataStream<T> rows) {
        TableState state = Internals.log(table).latest();
        state.checkWritable();
        if (writersPerPartition > 0 && state.metadata().partitionColumns().isEmpty()) {
            throw new InvalidCallException(table.location() + " has no partition columns to shuffle by.");
        }
        TableAccess access = TableAccess.of(table);
        SingleOutputStreamOperator<Tuple2<Integer, byte[]>> files =
                writersPerPartition == 0 ? written(rows, access) : shuffledAndWritten(rows, access);
        if (parallelism > 0) {
            files.setParallelism(parallelism);
        }
        Steps.delivered(files)
                .transform(name + " committer", Types.VOID, new CommitOperator(access, name, isBounded(rows)))
                .uid(name + " committer")
                .forceNonParallel();
    }

    private <T> SingleOutputStreamOperator<Tuple2<Integer, byte[]>> written(DataStream<T> rows, TableAccess access) {
        Elements<T> elements = new Elements<>(rows);
        return Steps.add(
                UncopiedType.of(rows),
                name + " writer",
                access,
                (opened, resources, out) -> new Batcher<>(
                        elements, Internals.log(opened), resources, new Stager(Internals.log(opened), resources, out)));
    }

    private <T> SingleOutputStreamOperator<Tuple2<Integer, byte[]>> shuffledAndWritten(
            DataStream<T> rows, TableAccess access) {
        Elements<T> elements = new Elements<>(rows);
        int spread = writersPerPartition;
        SingleOutputStreamOperator<Tuple2<Integer, byte[]>> blocks = Steps.add(
                UncopiedType.of(rows),
                name + " shuffle",
                access,
                (opened, resources, out) ->
                        new Batcher<>(elements, Internals.log(opened), resources, new ShuffleSender(spread, out)));
        // With its input's parallelism it is chained, so that rows cross the network only as columns.
        blocks.getTransformation()
                .setParallelism(rows.getParallelism(), rows.getTransformation().isParallelismConfigured());
        return Steps.add(
                Steps.delivered(blocks),
                name + " writer",
                access,
                (opened, resources, out) -> new ShuffleReceiver(new Stager(Internals.log(opened), resources, out)));
    }

    private static boolean isBounded(DataStream<?> rows) {
        return rows.getTransformation().getTransitivePredecessors().stream()
                .noneMatch(step ->
                        step instanceof WithBoundedness source && source.getBoundedness() != Boundedness.BOUNDED);
    }

    private static int positive(int count, String what) {
        if (count < 1) {
            throw new InvalidCallException("The number of " + what + " must be at least 1, not " + count + ".");
        }
        return count;
    }
}
